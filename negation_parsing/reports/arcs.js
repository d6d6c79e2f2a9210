"use strict";
// Draws a graph as SVG arcs over its words. The browser does it because only it can measure them.

const Arcs = (() => {
  const ROOT = 0;
  const WORD_FONT = "14px system-ui, sans-serif";
  const CUE_FONT = `700 ${WORD_FONT}`;
  const LABEL_FONT = "700 10px system-ui, sans-serif";
  const LONGEST_WORD = 40;
  const WORD_GAP = 14, PORT_GAP = 5, TRUNK_WIDTH = 8, LOOP_WIDTH = 7, MARGIN = 4;
  const LOWEST_ARC = 36, LEVEL_STEP = 9, TALLEST_STACK = 300, CORNER = 11;
  const ruler = document.createElement("canvas").getContext("2d");

  function measure(text, font) {
    ruler.font = font;
    return ruler.measureText(text).width;
  }

  function add(parent, name, attributes, text) {
    const child = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) child.setAttribute(key, value);
    if (text !== undefined) child.textContent = text;
    return parent.appendChild(child);
  }

  function shortened(word) {
    const letters = [...word];
    return letters.length > LONGEST_WORD ? letters.slice(0, LONGEST_WORD).join("") + "…" : word;
  }

  // Puts each arc above the shorter ones that it overlaps, and returns the number of levels.
  function stack(arcs, length) {
    const reached = new Array(length + 1).fill(0);
    const span = (arc) => Math.abs(arc.head - arc.dependent);
    const between = arcs.filter((arc) => arc.head !== ROOT && span(arc));
    for (const arc of between.sort((a, b) => span(a) - span(b))) {
      const first = Math.min(arc.head, arc.dependent), end = first + span(arc);
      arc.level = Math.max(...reached.slice(first, end));
      reached.fill(arc.level + 1, first, end);
    }
    return Math.max(1, ...reached);
  }

  // Arcs leave a word by one trunk. Each arrives at a port of its own, so labels cannot collide.
  function wordsOf(tokens, arcs) {
    return tokens.map((token, index) => {
      const position = index + 1, text = shortened(token);
      const arriving = arcs.filter((arc) => arc.dependent === position);
      const from = (test) => arriving.filter((arc) => test(arc.head)).sort((a, b) => b.head - a.head);
      const trunk = { width: TRUNK_WIDTH };
      const ports = [
        ...from((head) => head !== ROOT && head < position),
        ...from((head) => head === ROOT),
        ...(arcs.some((arc) => arc.head === position) ? [trunk] : []),
        ...from((head) => head === position).flatMap((loop) => [{ width: LOOP_WIDTH }, loop]),
        ...from((head) => head > position),
      ];
      const portsWidth = ports.reduce((sum, port) => sum + port.width, 0);
      const isCue = arriving.some((arc) => arc.head === ROOT);
      const textWidth = measure(text, isCue ? CUE_FONT : WORD_FONT);
      const width = Math.max(textWidth, portsWidth - PORT_GAP) + WORD_GAP;
      return { text, ports, portsWidth, width, trunk, isCue };
    });
  }

  // Centres each word and its ports in its column, and returns the width of the whole.
  function place(words, widths) {
    let x = MARGIN;
    for (const [index, word] of words.entries()) {
      word.x = x + widths[index] / 2;
      let portX = word.x - word.portsWidth / 2;
      for (const port of word.ports) {
        port.x = portX + port.width / 2;
        portX += port.width;
      }
      x += widths[index];
    }
    return Math.ceil(x + MARGIN);
  }

  // `triples` holds [head, dependent, label]; tokens count from 1.
  function arcsOf(triples) {
    return triples.map(([head, dependent, label]) => (
      { head, dependent, label, level: 0, width: measure(label, LABEL_FONT) + 2 * PORT_GAP }
    ));
  }

  // The width of each token's column, enough for any of these graphs.
  function columns(tokens, graphs) {
    const layouts = graphs.map((triples) => wordsOf(tokens, arcsOf(triples)));
    return tokens.map((_, index) => Math.max(...layouts.map((words) => words[index].width)));
  }

  function curve(from, to, base, top) {
    const radius = Math.min(CORNER, Math.abs(to - from) / 2), turn = Math.sign(to - from) * radius;
    return `M${from} ${base}V${top + radius}Q${from} ${top} ${from + turn} ${top}` +
      `H${to - turn}Q${to} ${top} ${to} ${top + radius}V${base - 4}`;
  }

  function draw(tokens, triples, direction, widths) {
    const arcs = arcsOf(triples);
    const levels = stack(arcs, tokens.length);
    const step = Math.min(LEVEL_STEP, TALLEST_STACK / levels);
    const base = Math.ceil(MARGIN + 10 + (levels - 1) * step + LOWEST_ARC), height = base + 24;
    const words = wordsOf(tokens, arcs), width = place(words, widths);
    const across = (x) => (direction === "rtl" ? width - x : x);

    const svg = add(document.createDocumentFragment(), "svg", {
      width, height, viewBox: `0 0 ${width} ${height}`, role: "group",
    });
    for (const { head, dependent, label, level, x } of arcs) {
      const to = across(x);
      const group = add(svg, "g", {
        class: "arc", "data-head": head, "data-dependent": dependent, "data-label": label,
      });
      const source = head === ROOT ? "root" : words[head - 1].text;
      add(group, "title", {}, `${source} → ${words[dependent - 1].text}: ${label}`);
      const top = base - LOWEST_ARC - level * step + (head === dependent ? 5 : 0);
      add(group, "path", {
        class: "shaft",
        d: head === ROOT ? `M${to} ${MARGIN}V${base - 4}`
          : curve(across(words[head - 1].trunk.x), to, base, top),
      });
      add(group, "path", { class: "tip", d: `M${to} ${base}l-3.5 -7h7z` });
      add(group, "rect", { x: to - 4, y: base - 22, width: 8, height: 12 });
      add(group, "text", { x: to, y: base - 12.5 }, label);
    }
    for (const word of words) {
      const kind = word.isCue ? "word cue" : "word";
      add(svg, "text", { class: kind, x: across(word.x), y: base + 17 }, word.text);
    }
    return svg;
  }

  return { columns, draw };
})();
