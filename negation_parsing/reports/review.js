// Draws the documents a page at a time, and walks the reviewer through their entities.

(() => {
  const PAGE_SIZE = 20;
  const { settings, documents, items, flagsOf, reviewedOf, correctedOf, verdictOf } = Labels;
  const byId = (id) => document.getElementById(id);
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const readable = (name) => name.replaceAll("_", " ");
  const number = (count) => count.toLocaleString("en");
  const counted = (count, one, many) => `${number(count)} ${count === 1 ? one : many}`;
  const main = document.querySelector("main");

  // Offsets count characters, and JavaScript's strings count UTF-16 units.
  const slice = (doc, start, end) => (doc.characters ??= [...doc.text]).slice(start, end).join("");
  const raised = (item) => settings.flags.filter((flag) => flagsOf(item)[flag]);
  const knownFlags = (item) => (Object.keys(item.flags).length ? Object.keys(item.flags) : settings.flags);
  const isReviewed = (item) => knownFlags(item).every((flag) => reviewedOf(item).includes(flag));
  const sureness = (item) => Math.min(1, ...Object.values(item.scores).map((score) => Math.abs(score - 0.5)));
  const evidence = (item, flag) => item.cues[flag].map((span) => `“${slice(item.doc, ...span)}”`).join(" ");

  // For each filter: what an item counts as, and what may be chosen.
  const FILTERS = {
    flag: [(item) => (raised(item).length ? raised(item) : ["no flag"]), [...settings.flags, "no flag"]],
    verdict: [(item) => [verdictOf(item)], settings.verdicts],
    review: [
      (item) => [isReviewed(item) ? "reviewed" : "to do", ...(correctedOf(item).length ? ["corrected"] : [])],
      ["to do", "reviewed", "corrected"],
    ],
  };
  const CONTROLS = ["find", "order", ...Object.keys(FILTERS)];
  const UNSET = Object.fromEntries(CONTROLS.map((id) => [id, ""]));
  // The queue changes only with the filters, so that a correction never moves it from under the reviewer.
  let queue = [], listed = [], page = 0, chosen = null, words = null;
  const drawn = new Map();

  function filter(wanted) {
    words = Search.pattern(byId("find").value);
    const found = documents.filter((doc) => !words || doc.text.search(words) >= 0 || doc.name === byId("find").value.trim());
    const active = Object.keys(FILTERS).filter((id) => byId(id).value);
    queue = found.flatMap((doc) => doc.items).filter(
      (item) => active.every((id) => FILTERS[id][0](item).includes(byId(id).value)),
    );
    if (byId("order").value) queue.sort((a, b) => sureness(a) - sureness(b));
    const withItems = queue.map((item) => item.doc);
    listed = active.length || byId("order").value ? [...new Set([...withItems, ...(active.length ? [] : found)])] : found;
    byId("status").textContent = counted(listed.length, "document", "documents") +
      (items.length ? ` · ${number(queue.length)} of ${counted(items.length, "entity", "entities")}` : "");
    Address.write(Address.of(Object.fromEntries(CONTROLS.map((id) => [id, byId(id).value])), UNSET), false);
    drawPage(0);
    choose(queue.includes(wanted) ? wanted : queue[0], false);
  }

  function drawPage(wanted) {
    const pages = Math.ceil(listed.length / PAGE_SIZE);
    page = wanted;
    drawn.clear();
    main.replaceChildren(...listed.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(drawDocument));
    if (!listed.length) main.append(make("p", { id: "nothing" }, "No document passes these filters."));
    const inQueue = new Set(queue);
    for (const [item, spans] of drawn) {
      for (const span of spans) span.classList.toggle("passed-over", !inQueue.has(item));
      paint(item);
    }
    byId("page").textContent = `Page ${number(page + 1)} of ${number(pages)}`;
    byId("page").parentElement.hidden = pages < 2;
    byId("previous-page").disabled = page === 0;
    byId("next-page").disabled = page >= pages - 1;
  }

  // The text is cut wherever an entity, a cue or a target begins or ends.
  function drawDocument(doc) {
    const cues = doc.items.flatMap((item) => Object.values(item.cues).flat()).map(([start, end]) => ({ start, end }));
    const ranges = [...doc.marks.map(([start, end, role, flag]) => ({ start, end, role, flag })), ...cues, ...doc.items];
    const edges = [...new Set([0, ...ranges.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
    const waiting = ranges.sort((a, b) => b.start - a.start);
    const text = make("div", { className: "text", dir: "auto" });
    let open = [];
    doc.pieces = [];
    edges.forEach((start, place) => {
      while (waiting.at(-1)?.start <= start) open.push(waiting.pop());
      open = open.filter((range) => range.end > start);
      const content = slice(doc, start, edges[place + 1]);
      text.append(open.length ? drawPiece(doc, content, start, open) : content);
    });
    if (words) Search.mark(text, words);
    const remark = doc.unread ? [make("p", { className: "remark" }, `Not read: ${doc.unread}.`)] : [];
    return make("article", {}, make("h2", {}, make("bdi", {}, doc.name)), ...remark, text);
  }

  function drawPiece(doc, content, start, open) {
    const span = make("span", {}, content);
    doc.pieces.push({ span, start });
    // Beside entities, the targets would only clutter the text.
    for (const { role, flag } of open.filter((range) => range.role === "cue" || (range.role && !items.length))) {
      span.classList.add(role);
      span.dataset.flag = flag;
      span.title = `${readable(flag)} ${role}`;
    }
    const entities = open.filter((range) => range.doc);
    for (const item of entities) drawn.set(item, [...(drawn.get(item) ?? []), span]);
    if (entities.length) {
      span.classList.add("entity");
      // Where entities overlap, each click takes the next.
      span.onclick = () => choose(entities[(entities.indexOf(chosen) + 1) % entities.length]);
    }
    return span;
  }

  function paint(item) {
    const spans = drawn.get(item) ?? [];
    const reasons = raised(item).map((flag) => [readable(flag), item.scores[flag]?.toFixed(2), evidence(item, flag)].join(" "));
    for (const span of spans) {
      span.dataset.verdict = verdictOf(item);
      span.title = reasons.join("\n") || "no flag";
    }
    if (!spans.length) return;
    Object.assign(spans[0], { role: "button", tabIndex: -1 });
    spans.at(-1).dataset.badge = [...raised(item).map(readable), isReviewed(item) ? "✓" : ""].join(" ").trim();
  }

  function choose(item, takesFocus = true) {
    chosen = item ?? null;
    const wantedPage = chosen ? Math.floor(listed.indexOf(chosen.doc) / PAGE_SIZE) : page;
    if (wantedPage !== page) drawPage(wantedPage);
    for (const span of main.querySelectorAll(".chosen, .evidence")) {
      span.classList.remove("chosen", "evidence");
      if (span.role) span.tabIndex = -1;
    }
    drawPanel();
    if (!chosen) return;
    const spans = drawn.get(chosen), cues = Object.values(chosen.cues).flat();
    for (const span of spans) span.classList.add("chosen");
    for (const { span, start } of chosen.doc.pieces) {
      if (cues.some(([first, last]) => first <= start && start < last)) span.classList.add("evidence");
    }
    spans[0].tabIndex = 0;
    if (takesFocus) spans[0].focus({ preventScroll: true });
    if (takesFocus || chosen !== items[0]) spans[0].scrollIntoView({ block: "nearest" });
  }

  const flagButtons = settings.flags.map((flag) => make("button", { value: flag, onclick: () => flip(flag) }));
  byId("flags").append(...flagButtons);

  function drawPanel() {
    byId("panel").hidden = !chosen;
    byId("undo").disabled = !Labels.canUndo();
    byId("warning").hidden = Labels.isKept() || !items.length;
    byId("progress").textContent = items.length
      ? `${number(items.filter(isReviewed).length)} of ${number(items.length)} reviewed, ` +
        `${number(items.filter((item) => correctedOf(item).length).length)} corrected`
      : "There are no entities to review. Run annotate with --terms or --entities for those.";
    if (!chosen) return;
    const about = [...chosen.labels, readable(verdictOf(chosen))].join(" · ");
    byId("entity").replaceChildren(make("bdi", {}, slice(chosen.doc, chosen.start, chosen.end)), make("small", {}, about));
    flagButtons.forEach((button, place) => {
      const flag = button.value, value = flagsOf(chosen)[flag];
      const state = correctedOf(chosen).includes(flag) ? "corrected" : reviewedOf(chosen).includes(flag) ? "✓" : "";
      button.ariaPressed = String(Boolean(value));
      button.dataset.flag = flag;
      button.replaceChildren(
        make("kbd", {}, place + 1),
        make("span", {}, `${readable(flag)}: ${value === undefined ? "unknown" : value ? "yes" : "no"}`),
        make("small", { dir: "auto" }, `${evidence(chosen, flag)} ${state}`),
        make("span", { className: "score", title: "The model’s score" }, chosen.scores[flag]?.toFixed(2) ?? ""),
      );
    });
  }

  // An option counts its entities.
  function drawOptions() {
    for (const [id, [valuesOf, offered]] of Object.entries(FILTERS)) {
      const counts = new Map(), value = byId(id).value;
      for (const each of items.flatMap(valuesOf)) counts.set(each, (counts.get(each) ?? 0) + 1);
      const options = offered.filter((each) => counts.has(each) || each === value).map(
        (each) => new Option(`${readable(each)} (${number(counts.get(each) ?? 0)})`, each, false, each === value),
      );
      byId(id).replaceChildren(new Option("any", ""), ...options);
    }
  }

  function decide(flags) {
    Labels.decide(chosen, flags);
    paint(chosen);
    drawOptions();
    drawPanel();
  }

  const flip = (flag) => chosen && decide({ [flag]: !flagsOf(chosen)[flag] });
  const move = (step) => choose(queue[queue.indexOf(chosen) + step] ?? chosen);

  function confirm() {
    if (!chosen) return;
    if (!isReviewed(chosen)) {
      decide(Object.fromEntries(knownFlags(chosen).map((flag) => [flag, flagsOf(chosen)[flag] ?? false])));
    }
    move(1);
  }

  function undo() {
    const item = Labels.undo();
    if (!item) return;
    drawOptions();
    if (!listed.includes(item.doc)) {
      for (const id of ["find", ...Object.keys(FILTERS)]) byId(id).value = "";
      filter(item);
    }
    choose(item);
    paint(item);
  }

  function turn(step) {
    drawPage(page + step);
    choose(queue.find((item) => drawn.has(item)));
    scrollTo(0, 0);
  }

  const KEYS = { Enter: confirm, j: () => move(1), k: () => move(-1), z: undo, s: Labels.save };
  settings.flags.forEach((flag, place) => (KEYS[place + 1] = () => flip(flag)));
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isShortcut = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z" && key !== "s");
    const isTheirs = event.target.matches("input") || (key === "Enter" && event.target.matches("select, button:not(#flags *)"));
    if (!items.length || !Object.hasOwn(KEYS, key) || isShortcut || isTheirs) return;
    event.preventDefault();
    KEYS[key]();
  });
  Object.entries({
    confirm, undo, save: Labels.save, next: KEYS.j, back: KEYS.k, "next-page": () => turn(1), "previous-page": () => turn(-1),
  }).forEach(([id, action]) => (byId(id).onclick = () => action()));
  for (const id of ["order", ...Object.keys(FILTERS)]) byId(id).onchange = () => filter();
  byId("find").oninput = () => filter();
  // The same page may be open in another tab.
  addEventListener("storage", () => {
    Labels.restore();
    drawOptions();
    for (const item of drawn.keys()) paint(item);
    drawPanel();
  });
  addEventListener("beforeunload", (event) => Labels.isKept() || !Labels.canUndo() || event.preventDefault());

  document.body.classList.toggle("no-entities", !items.length);
  drawOptions();
  for (const [id, value] of Object.entries(Address.read(UNSET))) {
    byId(id).value = value;
    // A choice that is no longer on offer leaves a select blank.
    byId(id).value ||= "";
  }
  filter(Labels.lastItem());
})();
