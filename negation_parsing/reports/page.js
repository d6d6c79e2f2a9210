// Filters the sentences and shows them a page at a time. All that is shown follows from `state`.

(() => {
  const PAGE_SIZE = 50;
  const NO_FILTERS = { find: "", show: "all", kind: [], cue: [], flag: [] };
  const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
  const [show, mapping, search, fit, clear, status, nothing] =
    ["show", "mapping", "search", "fit", "clear", "status", "nothing"].map(
      (id) => document.getElementById(id),
    );
  const main = document.querySelector("main"), boxes = all(".facet input");
  const number = (count) => count.toLocaleString("en");
  const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
  const offers = (select, value) => [...select.options].some((option) => option.value === value);

  const cards = new Map(all("article").map((element, index) => {
    const { name, text, phenomena } = element.dataset;
    const flags = phenomena.split(" ").filter(Boolean);
    return [element, { element, number: index + 1, name, text, flags, errors: [] }];
  }));
  const everyCard = [...cards.values()];
  const everyError = all(".error").map((element) => {
    const { kind, cueKind, phenomenon } = element.dataset;
    const error = { element, kind, cue: cueKind, flag: phenomenon };
    cards.get(element.closest("article")).errors.push(error);
    return error;
  });
  const isComparison = offers(show, "errors");
  const defaults = {
    ...NO_FILTERS,
    show: everyError.length ? "errors" : "all",
    graph: all("option", mapping).find((option) => option.defaultSelected).value,
    fit: false,
    page: 1,
    sentence: 0,
  };
  const opening = { ...NO_FILTERS, show: defaults.show };
  let state = defaults, visible = [], isTyping = false;

  const allows = (facet, value) => !state[facet].length || state[facet].includes(value);
  const passes = (error, ignored) =>
    ["kind", "cue", "flag"].every((facet) => facet === ignored || allows(facet, error[facet]));
  const hasFlag = (card) => !state.flag.length || card.flags.some((flag) => allows("flag", flag));

  function isShown(card) {
    if (state.show === "errors") return card.errors.some((error) => passes(error));
    return hasFlag(card) && (state.show === "all" || card.flags.length > 0);
  }

  function render() {
    const words = Search.pattern(state.find);
    // Every name has a number, so a number alone is looked for in the text.
    const findsNames = /\p{L}/u.test(state.find);
    const found = everyCard.filter(
      (card) => !words || card.text.search(words) >= 0 || (findsNames && card.name.search(words) >= 0),
    );
    const matching = found.filter(isShown);
    const position = matching.findIndex((card) => card.number === state.sentence);
    if (state.sentence && position < 0) {
      // A link to a sentence shows it, whatever the filters say.
      state = { ...state, ...NO_FILTERS };
      return render();
    }
    const pages = Math.max(1, Math.ceil(matching.length / PAGE_SIZE));
    const wanted = state.sentence ? Math.floor(position / PAGE_SIZE) + 1 : state.page;
    state.page = Math.min(Math.max(wanted, 1), pages);
    const first = (state.page - 1) * PAGE_SIZE;

    showControls(pages);
    showCounts(found);
    showCards(matching.slice(first, first + PAGE_SIZE), words);
    const errors = found.flatMap((card) => card.errors).filter((error) => passes(error));
    const range = pages > 1 ? `, showing ${number(first + 1)}–${number(first + visible.length)}` : "";
    status.textContent = (isComparison ? `${counted(errors.length, "error")} · ` : "") +
      `${number(matching.length)} of ${counted(everyCard.length, "sentence")}${range}`;
    nothing.hidden = matching.length > 0;
    nothing.textContent = found.length ? "No sentence passes these filters."
      : "No sentence has these words. For a part of a word, add a *, as in un* or *less.";
  }

  function showControls(pages) {
    if (search.value !== state.find) search.value = state.find;
    [show.value, mapping.value, fit.checked] = [state.show, state.graph, state.fit];
    fit.disabled = !state.graph;
    for (const box of boxes) box.checked = state[box.name].includes(box.value);
    clear.disabled = Object.keys(opening).every((key) => `${state[key]}` === `${opening[key]}`);
    for (const pager of all(".pager")) {
      pager.hidden = pages === 1;
      Object.assign(pager.querySelector(".page"), { value: state.page, max: pages });
      pager.querySelector(".pages").textContent = `of ${number(pages)}`;
      pager.querySelector(".previous").disabled = state.page === 1;
      pager.querySelector(".next").disabled = state.page === pages;
    }
    document.body.classList.toggle("no-graphs", !state.graph);
    document.body.classList.toggle("fitted", state.fit);
  }

  // A box counts its errors under the search and the other rows' ticks, or else its sentences.
  function showCounts(found) {
    const errors = found.flatMap((card) => card.errors);
    const counts = new Map(boxes.map((box) => [
      box,
      box.name === "flag" && state.show !== "errors"
        ? found.filter((card) => card.flags.includes(box.value)).length
        : errors.filter((error) => error[box.name] === box.value && passes(error, box.name)).length,
    ]));
    const longest = Math.max(1, ...boxes.map((box) => (box.name === "kind" ? counts.get(box) : 0)));
    for (const [box, count] of counts) {
      const row = box.parentElement;
      row.querySelector(".count").textContent = number(count);
      row.querySelector(".length")?.style.setProperty("width", `${(100 * count) / longest}%`);
      row.classList.toggle("empty", !count);
    }
  }

  function showCards(wanted, words) {
    for (const { element } of visible) {
      element.hidden = true;
      Figures.erase(element);
      Search.unmark(element);
    }
    visible = wanted;
    for (const card of visible) {
      const { element } = card;
      element.hidden = false;
      element.classList.toggle("linked", card.number === state.sentence);
      element.querySelector("h2 a").href =
        Address.of({ ...state, page: 1, sentence: card.number }, defaults);
      for (const error of card.errors) error.element.classList.toggle("other", !passes(error));
      if (words) for (const text of all(".np-text, .name", element)) Search.mark(text, words);
      if (state.graph) Figures.draw(element, state.graph);
    }
    for (const { element } of visible) Figures.revealCue(element);
  }

  function change(changes, isNewStep = true) {
    state = { ...state, sentence: 0, ...changes };
    isTyping = false;
    render();
    Address.write(Address.of(state, defaults), isNewStep);
  }

  const filter = (changes, isNewStep) => change({ ...changes, page: 1 }, isNewStep);

  // The address may be from another page or typed by hand, so what is not on offer is dropped.
  function followAddress() {
    state = Address.read(defaults);
    isTyping = false;
    if (!offers(show, state.show)) state.show = defaults.show;
    if (!offers(mapping, state.graph)) state.graph = defaults.graph;
    if (!everyCard[state.sentence - 1]) state.sentence = 0;
    for (const facet of ["kind", "cue", "flag"]) {
      state[facet] = ticked(facet, (box) => state[facet].includes(box.value));
    }
    render();
    everyCard[state.sentence - 1]?.element.scrollIntoView({ block: "nearest" });
  }

  function ticked(facet, isTicked) {
    const offered = boxes.filter((box) => box.name === facet && !box.parentElement.hidden);
    return offered.filter(isTicked).map((box) => box.value);
  }

  function turnTo(page, control) {
    change({ page: Math.trunc(page) || 1 });
    if (status.getBoundingClientRect().top < 0) status.scrollIntoView();
    // Focus must not stay on a control that is now out of sight, where Space would press it again.
    if (control.disabled || control.getBoundingClientRect().top > main.getBoundingClientRect().top) {
      main.focus({ preventScroll: true });
    }
  }

  // Kinds of error that never occur are hidden, and the chart puts the commonest first.
  function arrangeFacets() {
    const total = (box) => everyError.filter((error) => error[box.name] === box.value).length;
    const totals = new Map(boxes.filter((box) => box.name !== "flag").map((box) => [box, total(box)]));
    for (const [box, count] of [...totals].sort((a, b) => b[1] - a[1])) {
      box.parentElement.hidden = !count;
      if (box.name === "kind") box.closest(".chart").append(box.parentElement);
    }
    for (const facet of all(".facet")) facet.hidden = !facet.querySelector("label:not([hidden])");
  }

  for (const pager of all(".pager")) {
    pager.querySelector(".previous").onclick = ({ target }) => turnTo(state.page - 1, target);
    pager.querySelector(".next").onclick = ({ target }) => turnTo(state.page + 1, target);
    pager.querySelector(".page").onchange = ({ target }) => turnTo(target.value, target);
  }
  for (const box of boxes) {
    box.onchange = () => filter({
      [box.name]: ticked(box.name, (other) => other.checked),
      show: box.name === "flag" ? state.show : "errors",
    });
  }
  show.onchange = () => filter({ show: show.value, kind: [], cue: [] });
  // Back undoes a whole search, not one letter of it.
  search.oninput = () => {
    filter({ find: search.value }, !isTyping);
    isTyping = true;
  };
  search.onchange = () => (isTyping = false);
  mapping.onchange = () => change({ graph: mapping.value });
  fit.onchange = () => change({ fit: fit.checked });
  clear.onclick = () => {
    filter(opening);
    // The button is now disabled, and would drop the focus.
    show.focus();
  };
  addEventListener("popstate", followAddress);

  arrangeFacets();
  followAddress();
})();
