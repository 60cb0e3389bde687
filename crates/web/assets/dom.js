// Finds the page's elements, and updates them with HTML from the server.

/**
 * The fields that are being typed in or slid. The server's values must not overwrite them.
 * @type {WeakSet<EventTarget>}
 */
const fieldsInUse = new WeakSet();
addEventListener("input", startUsingField, { capture: true });
addEventListener("change", stopUsingField, { capture: true });
addEventListener("focusout", stopUsingField, { capture: true });

/** @param {Event} event */
function startUsingField({ target }) {
  if (target) fieldsInUse.add(target);
}

/** @param {Event} event */
function stopUsingField({ target }) {
  if (target) fieldsInUse.delete(target);
}

/**
 * Returns true if the user is in the middle of changing this field.
 * @param {EventTarget | null} field
 */
export function isInUse(field) {
  return field !== null && fieldsInUse.has(field);
}

/**
 * Returns the element with this id, and throws if the page has none of this type.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Updates the page's elements to match those with the same ids in `html`.
 *
 * They are changed in place ("morphed") rather than replaced, which keeps focus and scrolling.
 * @param {string} html
 */
export function updatePage(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const model of [...template.content.children]) {
    morph(byId(model.id, Element), model);
  }
}

/**
 * Changes `element` to match `model`.
 * @param {Element} element
 * @param {Element} model
 */
function morph(element, model) {
  morphAttributes(element, model);
  // This is read first, because morphing the children may move options out of the model.
  const chosenOption = model instanceof HTMLSelectElement ? model.value : "";
  morphChildren(element, model);

  // Once the user has touched a control, its value no longer follows its attributes.
  if (element instanceof HTMLSelectElement && element.value !== chosenOption) {
    element.value = chosenOption;
  }
  if (
    element instanceof HTMLInputElement &&
    model instanceof HTMLInputElement &&
    !isInUse(element)
  ) {
    if (element.value !== model.value) element.value = model.value;
    element.checked = model.checked;
  }
}

/**
 * @param {Element} element
 * @param {Element} model
 */
function morphAttributes(element, model) {
  for (const { name } of [...element.attributes]) {
    // The server does not know which <details> the user has opened.
    if (!model.hasAttribute(name) && name !== "open") element.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

/**
 * @param {Element} element
 * @param {Element} model
 */
function morphChildren(element, model) {
  const modelChildren = [...model.childNodes];
  const wantedKeys = new Set(modelChildren.map(keyOf));
  for (const child of [...element.childNodes]) {
    if (!wantedKeys.has(keyOf(child))) child.remove();
  }

  let next = element.firstChild;
  for (const modelChild of modelChildren) {
    if (!next || keyOf(next) !== keyOf(modelChild)) {
      element.insertBefore(modelChild, next);
      continue;
    }
    if (next instanceof Element && modelChild instanceof Element) {
      morph(next, modelChild);
    } else if (next.nodeValue !== modelChild.nodeValue) {
      next.nodeValue = modelChild.nodeValue;
    }
    next = next.nextSibling;
  }
  while (element.childNodes.length > modelChildren.length) element.lastChild?.remove();
}

/**
 * Returns a node's tag and id. A node is reused only for another with the same key.
 * @param {Node} node
 */
function keyOf(node) {
  const id = node instanceof Element ? node.id : "";
  return `${node.nodeName}#${id}`;
}
