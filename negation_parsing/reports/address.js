// Keeps the page's state after the # of its address, so that a view can be reloaded and sent.

const Address = (() => {
  // The state that the address stands for. Each value has the type of its default.
  function read(defaults) {
    const given = new URLSearchParams(location.hash.slice(1));
    const state = { ...defaults };
    for (const [key, fallback] of Object.entries(defaults)) {
      if (!given.has(key)) continue;
      if (Array.isArray(fallback)) state[key] = given.getAll(key);
      else if (typeof fallback === "number") state[key] = Math.trunc(given.get(key)) || fallback;
      else if (typeof fallback === "boolean") state[key] = given.get(key) === "true";
      else state[key] = given.get(key);
    }
    return state;
  }

  // Only what differs from the defaults is written.
  function of(state, defaults) {
    const changed = Object.keys(defaults).filter((key) => `${state[key]}` !== `${defaults[key]}`);
    const pairs = changed.flatMap((key) => [state[key]].flat().map((value) => [key, value]));
    return `#${new URLSearchParams(pairs)}`;
  }

  function write(hash, isNewStep) {
    if (hash === (location.hash || "#")) return;
    if (isNewStep) history.pushState(null, "", hash);
    else history.replaceState(null, "", hash);
  }

  return { read, of, write };
})();
