// Shows the program's form (src/ui/form.h) in the page, and tells it what the visitor does there.
/** @import {Widget} from './islet.js' */
import {find, reconcile} from './dom.js';
import {Tooltip} from './tooltip.js';
import {describeSections, describeWidgets} from './widgets.js';

// In the order of ui_place. Each bar and card is the id of its element.
const BARS = ['title-bar', 'corner-bar', 'tool-bar', 'brush-bar', 'photo-bar'];
const CARDS = ['statistics-card', 'progress-card', 'notice-card'];
const PANELS = ['menu', 'world', 'recent', 'look', 'settings', 'export', 'path', 'colour', 'models', 'photo', 'clip',
                'report', 'help'];
const PLACES = ['', ...BARS, ...CARDS, ...PANELS];

/** As panel_stays_open(): one goes on working on the island beside these. */
const WORKING_PANELS = ['colour', 'models', 'photo'];

const CONTROLS = 'button:enabled, input:enabled';

export class Form {
    /** Of the form that is being handed over. @type {Widget[]} */
    widgets = [];
    #root = find('interface', HTMLElement);
    #panel = find('panel', HTMLElement);
    #body = find('panel-body', HTMLElement);
    #tooltip = new Tooltip(this.#root);
    /** What had the focus before a panel opened. @type {Element | null} */
    #opener = null;

    /** @param {(name: string, value: number, text: string) => void} act */
    constructor(act) {
        this.act = act;
        this.#listenToPointers();
        this.#listenToChanges();
        this.#root.addEventListener('keydown', event => this.#takeKey(event));
        find('panel-close', HTMLElement).addEventListener('click', () => act('close', 0, ''));
    }

    /** Shows `widgets`. Their pictures and graphs are in the program's memory, and valid only now.
     * @param {number} place of the open panel
     * @param {string} title @param {number} scale @param {number} noticeOpacity */
    show(place, title, scale, noticeOpacity) {
        const widgets = this.widgets.splice(0), panel = PLACES[place] ?? '', ids = new Set();
        const standingIn = (/** @type {string} */ name) => widgets.filter(each => PLACES[each.place] === name);
        document.documentElement.style.setProperty('--scale', String(scale));
        find('notice-card', HTMLElement).style.opacity = String(noticeOpacity);
        for (const id of [...BARS, ...CARDS])
            reconcile(find(id, HTMLElement),
                      describeWidgets(standingIn(id), {isBar: BARS.includes(id), isMenu: false, ids}));

        const before = this.#root.dataset.panel ?? '', focused = document.activeElement;
        if (panel !== before)
            this.#switchPanel(panel, title);
        const describe = panel === 'help' ? describeSections : describeWidgets;
        reconcile(this.#body, describe(standingIn(panel), {isBar: false, isMenu: panel === 'menu', ids}));
        if (panel !== before)
            this.#moveFocus(panel, before, focused);
        this.#tooltip.refresh();
    }

    /** @param {string} panel @param {string} title */
    #switchPanel(panel, title) {
        this.#root.dataset.panel = panel;
        this.#root.classList.toggle('covered', panel !== '' && !WORKING_PANELS.includes(panel));
        find('panel-title', HTMLElement).textContent = title;
        this.#body.replaceChildren();
        this.#body.scrollTop = 0;
        this.#body.tabIndex = ['help', 'report'].includes(panel) ? 0 : -1; // so that keys can scroll it
        this.#panel.hidden = panel === '';
    }

    /** It goes into a panel that opens, and back again when that closes.
     * @param {string} panel @param {string} before @param {Element | null} focused */
    #moveFocus(panel, before, focused) {
        if (!before)
            this.#opener = focused;
        const inside = this.#body.tabIndex === 0 ? this.#body : this.#body.querySelector('[data-autofocus]');
        const wanted = panel ? inside ?? this.#panel : this.#opener;
        if (wanted instanceof HTMLElement)
            wanted.focus({preventScroll: true});
    }

    /** A click leaves the keys to the viewer, so Space and Enter do not press that button again. */
    #listenToPointers() {
        this.#root.addEventListener('mousedown', event => {
            if (!(event.target instanceof Element) || !event.target.closest('button'))
                return;
            event.preventDefault();
            if (document.activeElement instanceof HTMLElement && document.activeElement !== this.#panel)
                document.activeElement.blur();
        });
        this.#root.addEventListener('click', ({target}) => {
            const button = target instanceof Element && target.closest('button');
            if (button && button.dataset.name)
                this.act(button.dataset.name, Number(button.dataset.value), '');
        });
        this.#root.addEventListener('pointerdown', ({target}) => {
            if (target instanceof HTMLInputElement && target.type === 'range')
                holdUntilRelease(target);
        });
    }

    #listenToChanges() {
        this.#root.addEventListener('input', ({target: input}) => {
            if (!(input instanceof HTMLInputElement))
                return;
            const name = input.dataset.name ?? '';
            if (input.type === 'text')
                input.dataset.held = 'yes';
            else if (input.type === 'range')
                this.act(name, Math.min(input.valueAsNumber, Number(input.dataset.high)), '');
            else
                this.act(name, Number(input.checked), '');
        });
        // What was typed counts when the visitor moves on, but not when the window loses the focus.
        this.#root.addEventListener('focusout', ({target}) => queueMicrotask(() => {
            if (isField(target) && target.dataset.held && target.isConnected && document.hasFocus())
                this.#enter(target);
        }));
    }

    /** @param {HTMLInputElement} field */
    #enter(field) {
        delete field.dataset.held;
        this.act(field.dataset.name ?? '', 0, field.value);
    }

    /** @param {KeyboardEvent} event */
    #takeKey(event) {
        const {target, key} = event;
        if (isField(target) && key === 'Enter' && !event.isComposing)
            this.#enter(target);
        else if (isField(target) && key === 'Escape')
            delete target.dataset.held;
        else if (/^Arrow/.test(key) && this.#root.classList.contains('covered') && this.#step(event))
            event.preventDefault();
    }

    /** The arrows go from one of a panel's controls to the next. Returns whether they did.
     * @param {KeyboardEvent} event */
    #step({target, key}) {
        const all = [...this.#body.querySelectorAll(CONTROLS)], goesOn = key === 'ArrowDown' || key === 'ArrowRight';
        if (target instanceof HTMLInputElement && target.type !== 'checkbox' && /Left|Right/.test(key))
            return false;
        const at = all.findIndex(each => each === target);
        const next = goesOn ? all[(at + 1) % all.length] : all.at(Math.max(at, 0) - 1);
        if (next instanceof HTMLElement)
            next.focus();
        return next !== undefined;
    }
}

/** @param {unknown} target @returns {target is HTMLInputElement & {type: 'text'}} */
export function isField(target) {
    return target instanceof HTMLInputElement && target.type === 'text';
}

/** Meanwhile the program does not move it. One in a bar then gives the keys back.
 * @param {HTMLInputElement} slider */
function holdUntilRelease(slider) {
    const done = new AbortController();
    slider.dataset.held = 'yes';
    for (const type of ['pointerup', 'pointercancel'])
        addEventListener(type, () => {
            done.abort();
            delete slider.dataset.held;
            if (slider.closest('.bar'))
                slider.blur();
        }, {signal: done.signal});
}
