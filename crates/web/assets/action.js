// Reads the actions that the server has written into the editor's controls.

/**
 * A request to the editor. `do` names it, and the other fields depend on that name.
 * @typedef {Record<string, unknown>} Action
 */

/**
 * Returns the action that a control carries, with the part of the profile that it applies to.
 * @param {HTMLElement | SVGElement} control
 * @param {string} name The data attribute that holds the action, such as `click` for `data-click`.
 * @returns {Action}
 */
export function actionOf(control, name) {
  const action = JSON.parse(control.dataset[name] ?? "");
  const scope = control.closest("[data-scope]")?.getAttribute("data-scope");
  if (scope) action.scope = JSON.parse(scope);
  return action;
}
