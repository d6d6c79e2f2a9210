// Fills the figures of one sentence's card with its graphs.

const Figures = (() => {
  // A card's graphs share their columns and scroll together, so each word stays under itself.
  function draw(card, mapping) {
    const figures = [...card.querySelectorAll("figure")].map((element) => {
      const { graphs, ...sentence } = JSON.parse(element.firstChild.content.textContent);
      return { element, ...sentence, ...graphs[mapping] };
    });
    const graphs = figures.filter((figure) => figure.arcs).map((figure) => figure.arcs);
    const columns = graphs.length ? Arcs.columns(figures[0].tokens, graphs) : [];
    const drawings = [];
    for (const { element, title, tokens, direction, arcs, remark } of figures) {
      const caption = element.appendChild(document.createElement("figcaption"));
      caption.textContent = [title, `${mapping} mapping`, remark].filter(Boolean).join(" · ");
      if (!arcs) continue;
      const drawing = element.appendChild(document.createElement("div"));
      Object.assign(drawing, { className: "drawing", dir: direction });
      drawing.append(Arcs.draw(tokens, arcs, direction, columns));
      drawing.firstChild.setAttribute("aria-label", caption.textContent);
      drawings.push(drawing);
    }
    scrollTogether(drawings);
  }

  function scrollTogether(drawings) {
    // The scroll events that following causes must not pull the leader back.
    const followers = new Set();
    for (const leader of drawings) {
      leader.onscroll = () => {
        if (followers.delete(leader)) return;
        for (const other of drawings) {
          const before = other.scrollLeft;
          if (other !== leader) other.scrollLeft = leader.scrollLeft;
          if (other.scrollLeft !== before) followers.add(other);
        }
      };
    }
  }

  // Graphs wider than the page open on the card's first cue.
  function revealCue(card) {
    const cue = card.querySelector(".drawing .cue");
    if (!cue) return;
    const drawing = cue.closest(".drawing");
    const word = cue.getBoundingClientRect(), { left, right } = drawing.getBoundingClientRect();
    if (word.left < left || word.right > right) {
      drawing.scrollLeft += (word.left + word.right - left - right) / 2;
    }
  }

  function erase(card) {
    for (const drawn of card.querySelectorAll("figcaption, .drawing")) drawn.remove();
  }

  return { draw, revealCue, erase };
})();
