// What the reviewer has decided. The browser keeps the steps taken, and none of the text.

const Labels = (() => {
  const data = (id) => JSON.parse(document.getElementById(id).textContent);
  const settings = data("settings"), documents = data("documents");
  const STORE = `negation_parsing review 1 ${settings.key}`;

  // Several entities may lie on one span, as a term of two concepts does. They are reviewed as one.
  const items = documents.flatMap((doc) => {
    const bySpan = new Map();
    for (const entity of doc.entities) {
      const span = JSON.stringify([entity.start, entity.end, entity.flags]);
      if (!bySpan.has(span)) bySpan.set(span, { ...entity, doc, labels: [], decided: {} });
      entity.item = bySpan.get(span);
      if (entity.label) entity.item.labels.push(entity.label);
    }
    doc.items = [...bySpan.values()].sort((a, b) => a.start - b.start || b.end - a.end);
    return doc.items;
  });
  items.forEach((item, number) => (item.number = number));

  // Each step is an item's number, and the flags that it decides.
  let steps = [], isKept = true;

  function replay() {
    for (const item of items) item.decided = {};
    for (const [number, flags] of steps) Object.assign(items[number].decided, flags);
  }

  function restore() {
    try {
      steps = JSON.parse(localStorage.getItem(STORE)) ?? [];
    } catch {
      isKept = false;
    }
    replay();
  }

  function keep() {
    replay();
    try {
      localStorage.setItem(STORE, JSON.stringify(steps));
    } catch {
      isKept = false;
    }
  }

  function decide(item, flags) {
    steps.push([item.number, flags]);
    keep();
  }

  function undo() {
    const step = steps.pop();
    keep();
    return step && items[step[0]];
  }

  const decidedOf = (entity) => (entity.item ?? entity).decided;
  const flagsOf = (entity) => ({ ...entity.flags, ...decidedOf(entity) });
  const reviewedOf = (entity) =>
    settings.flags.filter((flag) => flag in decidedOf(entity) || entity.reviewed.includes(flag));
  const correctedOf = (entity) => reviewedOf(entity).filter(
    (flag) => flag in entity.predicted && entity.predicted[flag] !== flagsOf(entity)[flag],
  );

  function verdictOf(entity) {
    const flags = flagsOf(entity);
    const first = Object.keys(settings.verdictOfFlag).find((flag) => flags[flag]);
    return settings.verdictOfFlag[first] ?? (Object.keys(flags).length ? "present" : "unread");
  }

  function savedKeys(entity) {
    const flags = flagsOf(entity), reviewed = reviewedOf(entity), corrected = correctedOf(entity);
    const keys = Object.fromEntries(settings.flags.map((flag) => [flag, flags[flag] ?? null]));
    // Our own answer shows by its evidence what was predicted. Another tool's does not.
    const predicted = Object.keys(entity.predicted).filter((flag) => !entity.isAnswer || reviewed.includes(flag));
    keys.reviewed = reviewed;
    if (corrected.length) keys.corrected = corrected;
    if (predicted.length) {
      keys.predicted = Object.fromEntries(predicted.map((flag) => [flag, entity.predicted[flag]]));
    }
    if (entity.isMention) keys.verdict = verdictOf(entity);
    return JSON.stringify(keys).slice(1, -1);
  }

  function savedPiece(piece, { entities }) {
    if (typeof piece === "string") return piece;
    if (typeof piece === "number") return savedKeys(entities[piece]);
    const verdicts = piece.map((number) => verdictOf(entities[number]));
    return JSON.stringify(settings.verdicts.find((verdict) => verdicts.includes(verdict)));
  }

  function save() {
    const pieces = documents.flatMap((doc) => doc.saved.map((piece) => savedPiece(piece, doc)));
    const href = URL.createObjectURL(new Blob(pieces, { type: "application/x-ndjson" }));
    Object.assign(document.createElement("a"), { href, download: settings.file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  restore();
  return {
    settings, documents, items, decide, undo, restore, save,
    flagsOf, reviewedOf, correctedOf, verdictOf,
    canUndo: () => steps.length > 0,
    isKept: () => isKept,
    lastItem: () => items[steps.at(-1)?.[0]],
  };
})();
