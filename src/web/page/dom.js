// Finding elements, and bringing a part of the page into line with a description of it. An element
// that is described again is changed in place, so it keeps the focus, a selection or a drag.

/**
 * @typedef {object} Part a description of an element
 * @property {string} tag
 * @property {Record<string, string | number | boolean | null>} attributes null or false for one that
 *     it lacks, `--name` for a style's variable, and `key` to tell it from others with its tag
 * @property {Part[] | string} content
 * @property {(element: any) => void} [finish] sets what an attribute cannot
 */

const SVG = 'http://www.w3.org/2000/svg', SVG_TAGS = ['svg', 'path'];

/** @type {WeakMap<Element, {key: string, part: Part}>} */
const described = new WeakMap();

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
    const element = document.getElementById(id);
    if (!(element instanceof kind))
        throw new Error(`the page has no ${id}`);
    return element;
}

/**
 * @param {string} tag
 * @param {Part['attributes']} attributes
 * @param {(Part | false | '' | undefined)[] | string} content all but parts are left out of a list
 * @param {Part['finish']} [finish]
 * @returns {Part}
 */
export function part(tag, attributes = {}, content = [], finish) {
    const kept = typeof content === 'string' ? content : content.filter(each => typeof each === 'object');
    return {tag, attributes, content: kept, finish};
}

/** @param {HTMLElement | SVGElement} element @param {string} name @param {Part['attributes'][string]} value */
function setAttribute(element, name, value) {
    if (name.startsWith('--'))
        element.style.setProperty(name, value === null ? null : String(value));
    else if (value === null || value === false)
        element.removeAttribute(name);
    else if (name !== 'key')
        element.setAttribute(name, value === true ? '' : String(value));
}

/** Text is only ever set as text. @param {HTMLElement | SVGElement} element @param {Part} wanted */
function update(element, wanted) {
    const old = described.get(element)?.part;
    for (const name of Object.keys({...old?.attributes, ...wanted.attributes}))
        if (old?.attributes[name] !== wanted.attributes[name])
            setAttribute(element, name, wanted.attributes[name] ?? null);
    if (typeof wanted.content !== 'string')
        reconcile(element, wanted.content);
    else if (wanted.content !== old?.content)
        element.textContent = wanted.content;
    wanted.finish?.(element);
}

/** Makes these the children of `parent`. @param {Element} parent @param {Part[]} parts */
export function reconcile(parent, parts) {
    const counts = new Map();
    const wanted = new Map(parts.map(each => {
        const kind = `${each.tag} ${each.attributes.key ?? ''}`;
        counts.set(kind, (counts.get(kind) ?? 0) + 1);
        return [`${kind} ${counts.get(kind)}`, each];
    }));

    // Moving an element costs it the focus, so the others make way for those that stay.
    const staying = new Map();
    for (const child of [...parent.childNodes]) {
        const key = child instanceof Element ? described.get(child)?.key : undefined;
        if (key && wanted.has(key))
            staying.set(key, child);
        else
            child.remove();
    }
    let next = parent.firstChild;
    for (const [key, each] of wanted) {
        const element = staying.get(key) ??
            (SVG_TAGS.includes(each.tag) ? document.createElementNS(SVG, each.tag) : document.createElement(each.tag));
        if (element === next)
            next = element.nextSibling;
        else
            parent.insertBefore(element, next);
        update(element, each);
        described.set(element, {key, part: each});
    }
}

/** @param {number} colour 0xAARRGGBB, of which the alpha is ignored */
export function cssColour(colour) {
    return `#${(colour & 0xffffff).toString(16).padStart(6, '0')}`;
}
