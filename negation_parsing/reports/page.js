// Filters the sentences, shows them a page at a time, and draws that page's graphs.

(() => {
  const PAGE_SIZE = 50;
  const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
  const [show, mapping, search, status] = ["show", "mapping", "search", "status"].map(
    (id) => document.getElementById(id),
  );
  const boxes = all(".facet input");
  const number = (count) => count.toLocaleString("en");
  const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
  // Without spaces, "didn't" also finds the tokens "did n't".
  const folded = (text) => text.normalize().toLowerCase().replace(/\s+/g, "").replaceAll("’", "'");

  const cards = all("article").map((element) => ({
    element,
    hasCue: element.querySelector(".np-cue") !== null,
    errors: all(".error", element),
  }));
  let matching = [], visible = [], page = 0, errorCount = 0;

  function searchText(card) {
    const text = card.element.querySelector(".np-whole .np-text") ??
      card.element.querySelector(".np-text");
    return `${folded(card.element.querySelector(".name").textContent)} ${folded(text.textContent)}`;
  }

  function filter() {
    const query = folded(search.value);
    const found = cards.filter((card) => !query || (card.text ??= searchText(card)).includes(query));
    const ticked = (name) => boxes.filter((box) => box.checked && box.name === name);
    const facets = ["kind", "cueKind"].map((name) => [name, ticked(name).map((box) => box.value)]);
    const passes = (error, ignored) => facets.every(
      ([name, values]) => name === ignored || !values.length || values.includes(error.dataset[name]),
    );
    const errors = found.flatMap((card) => card.errors);
    // A box counts the errors that it stands for, given the other row's ticks and the search.
    for (const box of boxes) {
      const own = errors.filter((one) => one.dataset[box.name] === box.value && passes(one, box.name));
      box.nextElementSibling.textContent = number(own.length);
      box.parentElement.classList.toggle("empty", !own.length);
    }
    for (const error of errors) error.classList.toggle("other", !passes(error));
    errorCount = errors.filter((error) => passes(error)).length;
    matching = found.filter({
      all: () => true,
      cues: (card) => card.hasCue,
      errors: (card) => card.errors.some((error) => passes(error)),
    }[show.value]);
    turnTo(0);
  }

  function turnTo(wanted) {
    const pages = Math.max(1, Math.ceil(matching.length / PAGE_SIZE));
    page = Math.min(Math.max(Math.trunc(wanted) || 0, 0), pages - 1);
    const first = page * PAGE_SIZE;
    for (const { element } of visible) {
      element.hidden = true;
      for (const drawing of all("figcaption, .drawing", element)) drawing.remove();
    }
    visible = matching.slice(first, first + PAGE_SIZE);
    for (const { element } of visible) element.hidden = false;

    const range = pages > 1 ? `, showing ${number(first + 1)}–${number(first + visible.length)}` : "";
    status.textContent = (boxes.length ? `${counted(errorCount, "error")} · ` : "") +
      `${number(matching.length)} of ${counted(cards.length, "sentence")}${range}`;
    for (const pager of all(".pager")) {
      pager.hidden = pages === 1;
      Object.assign(pager.querySelector(".page"), { value: page + 1, max: pages });
      pager.querySelector(".pages").textContent = `of ${number(pages)}`;
      pager.querySelector(".previous").disabled = page === 0;
      pager.querySelector(".next").disabled = page === pages - 1;
    }
    document.body.classList.toggle("no-graphs", !mapping.value);
    if (mapping.value) visible.flatMap((card) => all("figure", card.element)).forEach(drawGraph);
    visible.flatMap((card) => all(".drawing", card.element)).forEach(revealCue);
  }

  function drawGraph(figure) {
    const { title, tokens, direction, graphs } = JSON.parse(figure.firstChild.content.textContent);
    const { arcs, remark } = graphs[mapping.value];
    const caption = figure.appendChild(document.createElement("figcaption"));
    caption.textContent = [title, `${mapping.value} mapping`, remark].filter(Boolean).join(" · ");
    if (!arcs) return;
    const drawing = figure.appendChild(document.createElement("div"));
    Object.assign(drawing, { className: "drawing", dir: direction });
    drawing.append(Arcs.draw(tokens, arcs, direction));
    drawing.firstChild.setAttribute("aria-label", caption.textContent);
  }

  // A graph wider than the page opens on its first cue.
  function revealCue(drawing) {
    const cue = drawing.querySelector(".cue")?.getBoundingClientRect();
    const { left, right } = drawing.getBoundingClientRect();
    if (cue && (cue.left < left || cue.right > right)) {
      drawing.scrollLeft += (cue.left + cue.right - left - right) / 2;
    }
  }

  function go(wanted) {
    turnTo(wanted);
    if (status.getBoundingClientRect().top < 0) status.scrollIntoView();
  }

  for (const pager of all(".pager")) {
    pager.querySelector(".previous").onclick = () => go(page - 1);
    pager.querySelector(".next").onclick = () => go(page + 1);
    pager.querySelector(".page").onchange = (event) => go(event.target.value - 1);
  }
  for (const box of boxes) {
    box.onchange = () => {
      show.value = "errors";
      filter();
    };
  }
  show.onchange = () => {
    for (const box of boxes) box.checked = false;
    filter();
  };
  search.oninput = filter;
  mapping.onchange = () => turnTo(page);

  const allErrors = cards.flatMap((card) => card.errors);
  for (const box of boxes) {
    box.parentElement.hidden = !allErrors.some((error) => error.dataset[box.name] === box.value);
  }
  for (const facet of all(".facet")) facet.hidden = !allErrors.length;
  if (allErrors.length) show.value = "errors";
  filter();
})();
