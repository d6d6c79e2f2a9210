// Finds whole words, and marks them.

const Search = (() => {
  const LETTER = "[\\p{L}\\p{N}\\p{M}]";
  const APOSTROPHE = "['’]";
  // These scripts put no spaces between words, so a word can start and end anywhere.
  const UNSPACED =
    "[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}]";
  const SPACED_LETTER = `(?!${UNSPACED})${LETTER}`;
  const IS_SPACED_LETTER = new RegExp(SPACED_LETTER, "u");
  const PIECES = new RegExp(`n't(?!${LETTER})|\\s+|.`, "gisu");
  const isLetter = (piece) => piece.toLowerCase() !== "n't" && IS_SPACED_LETTER.test(piece);
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll("'", APOSTROPHE);

  // An accent may be a character of its own in the text.
  function inAnyForm(piece) {
    const decomposed = piece.normalize("NFD");
    return decomposed === piece ? literal(piece) : `(?:${literal(piece)}|${literal(decomposed)})`;
  }

  // A corpus may set punctuation and "n't" apart, so spacing counts only between two letters.
  function phrase(pieces) {
    let source = "", previous = "", spaced = false;
    for (const piece of pieces) {
      if (!piece.trim()) {
        spaced = true;
        continue;
      }
      if (isLetter(previous) && isLetter(piece)) source += spaced ? "\\s+" : "";
      else if (previous) source += "\\s*";
      source += inAnyForm(piece);
      [previous, spaced] = [piece, false];
    }
    return source;
  }

  // A pattern for the words of `query`, or null if it has none. A * at either end opens the word.
  function pattern(query) {
    const text = query.trim().replace(/^["“](.+)["”]$/su, "$1").normalize().replaceAll("’", "'").replace(/\s+(?=n't)/gi, "");
    const [, openStart, words, openEnd] = /^(\*?)(.+?)(\*?)$/su.exec(text) ?? [];
    if (!words) return null;
    const pieces = words.match(PIECES);
    const start = openStart || !isLetter(pieces[0]) ? "" : `(?<!${SPACED_LETTER})`;
    // "did" is a word of "didn't", but "won" is none of "won't".
    const end = openEnd || !isLetter(pieces.at(-1)) ? ""
      : `(?:(?!${SPACED_LETTER}|${APOSTROPHE}t\\b)|(?=n${APOSTROPHE}t\\b))`;
    return new RegExp(start + phrase(pieces) + end, "giu");
  }

  // A hit may run over several text nodes, as "unsafe" does over its cue and its scope.
  function mark(element, found) {
    const nodes = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      if (!walker.currentNode.parentElement.closest(".np-flag")) nodes.push(walker.currentNode);
    }
    const text = nodes.map((node) => node.data).join("");
    // From the end backwards, so that splitting a node moves no offset that is still needed.
    const hits = [...text.matchAll(found)].map((hit) => [hit.index, hit.index + hit[0].length]);
    let nodeEnd = text.length;
    for (const node of nodes.reverse()) {
      const nodeStart = nodeEnd - node.length;
      while (hits.length && hits.at(-1)[1] > nodeStart) {
        const [start, end] = hits.at(-1);
        node.splitText(Math.min(end, nodeEnd) - nodeStart);
        const words = node.splitText(Math.max(start - nodeStart, 0));
        const wrapper = Object.assign(document.createElement("mark"), { className: "hit" });
        words.replaceWith(wrapper);
        wrapper.append(words);
        if (start < nodeStart) break;
        hits.pop();
      }
      nodeEnd = nodeStart;
    }
  }

  function unmark(element) {
    for (const hit of element.querySelectorAll(".hit")) hit.replaceWith(...hit.childNodes);
    element.normalize();
  }

  return { pattern, mark, unmark };
})();
