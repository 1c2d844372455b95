// The view and every choice in it live in the address's fragment, so that a link restores them.

/** @typedef {Record<string, string | null>} Changes null forgets a choice */

const current = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} key */
export const chosen = (key) => current().get(key);

/**
 * The option that the address names, or else the first.
 * @template {{key: string}} T
 * @param {string} key
 * @param {T[]} options
 */
export const chosenFrom = (key, options) =>
  options.find((option) => option.key === chosen(key)) ?? options[0];

/** @param {Changes} changes */
export function addressWith(changes) {
  const choices = current();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) choices.delete(key);
    else choices.set(key, value);
  }
  return `#${choices}`;
}

/**
 * Changes the address, which redraws the page.
 * @param {Changes} changes
 */
export function choose(changes) {
  location.hash = addressWith(changes);
}

/** Says that the page now shows what its address names. Tests and screenshots wait for it. */
export function markDrawn() {
  document.body.dataset.drawn = location.hash;
}

/**
 * Records a change that the page already shows.
 * @param {Changes} changes
 */
export function remember(changes) {
  history.replaceState(history.state, "", addressWith(changes));
  markDrawn();
}
