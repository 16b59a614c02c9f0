// Names the control that is under the mouse or has the keyboard's focus, and gives its key.
import {find} from './dom.js';

const DELAY = 450; // milliseconds
const GAP = 8, MARGIN = 4;

export class Tooltip {
    #element = find('tooltip', HTMLElement);
    /** @type {HTMLElement | null} */
    #subject = null;
    #timer = 0;

    /** @param {HTMLElement} root */
    constructor(root) {
        root.addEventListener('pointerover', ({pointerType, target}) => {
            if (pointerType === 'mouse')
                this.#explain(target, this.#element.hidden ? DELAY : 0);
        });
        root.addEventListener('focusin', ({target}) => {
            if (target instanceof Element && target.matches(':focus-visible'))
                this.#explain(target, 0);
        });
        for (const type of ['pointerleave', 'pointerdown', 'focusout', 'click'])
            root.addEventListener(type, () => this.#explain(null, 0));
    }

    /** Call it when the form has changed. */
    refresh() {
        if (this.#subject && !this.#subject.isConnected)
            this.#explain(null, 0);
    }

    /** @param {EventTarget | null} target @param {number} delay */
    #explain(target, delay) {
        const found = target instanceof Element ? target.closest('[data-tip]') : null;
        if (found === this.#subject)
            return;
        const subject = this.#subject = found instanceof HTMLElement ? found : null;
        clearTimeout(this.#timer);
        this.#element.hidden = true;
        if (subject)
            this.#timer = setTimeout(() => this.#show(subject), delay);
    }

    /** Above it, unless it is at the top of the window. @param {HTMLElement} subject */
    #show(subject) {
        const tip = this.#element, box = subject.getBoundingClientRect();
        tip.firstElementChild?.replaceChildren(subject.dataset.tip ?? '');
        tip.lastElementChild?.replaceChildren(subject.dataset.key ?? '');
        tip.hidden = false;
        const left = Math.min(box.left + (box.width - tip.offsetWidth) / 2, innerWidth - tip.offsetWidth - MARGIN);
        const above = box.top - GAP - tip.offsetHeight;
        tip.style.translate = `${Math.max(left, MARGIN)}px ${above < MARGIN ? box.bottom + GAP : above}px`;
    }
}
