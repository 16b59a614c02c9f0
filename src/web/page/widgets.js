// Describes the widgets of src/ui/form.h as HTML. widgets.css gives them their look.
/** @import {Part} from './dom.js' */
/** @import {Picture, Widget} from './islet.js' */
import {cssColour, part} from './dom.js';
import {describeGraph} from './graph.js';

// These follow the enums of ui/form.h.
const [BUTTON, TOGGLE, CHOICE, OPTION, SLIDER, FIELD, NOTE, PROGRESS] = [0, 1, 2, 3, 4, 5, 6, 7];
const STYLE = {newGroup: 1, sameLine: 2, primary: 4, labelled: 8, heading: 16, dim: 32, autofocus: 64};

/**
 * @typedef {object} Setting where widgets stand
 * @property {boolean} isBar
 * @property {boolean} isMenu
 * @property {Set<string>} ids those that other widgets have taken
 */

/** @param {Record<string, unknown>} wanted */
function classes(wanted) {
    return Object.keys(wanted).filter(name => wanted[name]).join(' ');
}

/** What tells a control's element apart, and says what its actions carry. Of those that share a name,
 * the first has it for an id. @param {Widget} widget @param {Setting} where */
function identity({kind, name, option, isDisabled}, {ids}) {
    const id = kind === OPTION ? `${name}-${option}` : name, isFirst = !ids.has(id);
    ids.add(id);
    return {'key': id, 'id': isFirst ? id : null, 'data-name': name, 'disabled': isDisabled};
}

/** @param {Widget} widget @param {boolean} hasTooltip */
function explanation({kind, label, text, key}, hasTooltip) {
    return {
        'data-tip': hasTooltip ? (kind === BUTTON && text) || label : null,
        'data-key': key,
        'aria-keyshortcuts': key.replace(/\+$/, 'Plus').replace('Ctrl', 'Control').replace(/^Esc$/, 'Escape') || null,
    };
}

/** @param {Widget} widget @returns {Part | ''} */
function symbol({icon, colour}) {
    const drawing = icon && part('svg', {'viewBox': '0 0 24 24', 'aria-hidden': 'true'}, [part('path', {d: icon})]);
    return colour ? part('i', {'class': 'swatch', '--colour': cssColour(colour)}, [drawing]) : drawing;
}

/** @param {Picture} picture */
function describePicture({id, width, height, pixels}) {
    return part('canvas', {}, [], canvas => {
        if (canvas.dataset.picture === `${id} ${width}` || width === 0)
            return;
        canvas.dataset.picture = `${id} ${width}`;
        const redFirst = pixels.map(pixel => (pixel & 0xff00ff00) | (pixel >> 16 & 0xff) | (pixel & 0xff) << 16);
        Object.assign(canvas, {width, height}).getContext('2d')
            .putImageData(new ImageData(new Uint8ClampedArray(redFirst.buffer), width), 0, 0);
    });
}

// ---- Buttons, toggles and options ----

/** @param {Widget} widget @param {string} look @param {boolean} showsLabel */
function buttonContent(widget, look, showsLabel) {
    const label = part('span', {class: 'label'}, widget.label);
    if (widget.picture && look === 'pictured')
        return [part('span', {class: 'frame'}, [describePicture(widget.picture), symbol(widget)]), label];
    if (look !== 'listed')
        return [symbol(widget), showsLabel && label];
    return [symbol(widget),
            part('span', {class: 'lines'}, [label, widget.text && part('small', {}, widget.text)]),
            widget.key && part('kbd', {'aria-hidden': 'true'}, widget.key)];
}

/** `is` may say that it is a line of a list, or stands beside a field.
 * @param {Widget} widget @param {Setting} where @param {{listed?: boolean, besideField?: boolean}} is */
function describeButton(widget, where, is = {}) {
    const {kind, style, isOn} = widget, hasSymbol = widget.icon || widget.colour;
    const isDot = kind === OPTION && widget.colour !== 0 && !is.listed && !(style & STYLE.labelled);
    const showsLabel = !hasSymbol || (where.isBar ? (style & STYLE.labelled) !== 0 : !isDot && !is.besideField);
    const look = isDot ? 'dot' : where.isBar ? 'flat' : widget.picture ? 'pictured' :
        is.listed || where.isMenu ? 'listed' : 'face';
    return part('button', {
        ...identity(widget, where),
        ...explanation(widget, where.isBar || (look !== 'listed' && (!showsLabel || widget.key !== ''))),
        'type': 'button',
        'class': classes({[look]: true, 'primary': style & STYLE.primary, 'bare': !showsLabel,
                          'new-group': style & STYLE.newGroup}),
        'data-value': kind === OPTION ? widget.option : kind === TOGGLE ? Number(!isOn) : 0,
        'aria-label': showsLabel ? null : widget.label,
        'aria-pressed': kind === BUTTON ? null : String(isOn),
        'aria-expanded': kind === BUTTON && isOn ? 'true' : null,
    }, buttonContent(widget, look, showsLabel));
}

/** @param {Widget} widget @param {Setting} where */
function describeSwitch(widget, where) {
    const box = part('input', {...identity(widget, where), ...explanation(widget, widget.key !== ''),
                               type: 'checkbox', role: 'switch'}, [], input => { input.checked = widget.isOn; });
    return part('label', wrapper(widget, 'switch'), [part('span', {}, widget.label), box]);
}

/** @param {Widget} widget @param {string} look */
function wrapper({name, style}, look) {
    return {key: `${look} ${name}`, class: classes({[look]: true, 'new-group': style & STYLE.newGroup})};
}

/** A label, and a reading at the other end of its line. @param {Widget} widget */
function caption({label, text}) {
    return part('span', {class: 'caption'}, [part('span', {}, label), part('span', {'aria-hidden': 'true'}, text)]);
}

/** @param {Widget} choice @param {Widget[]} options @param {Setting} where */
function describeChoice(choice, options, where) {
    const listed = !where.isBar && choice.columns === 1;
    const buttons = part('div', {
        'class': classes({options: true, list: listed, dots: options.some(option => option.colour)}),
        '--columns': choice.columns || options.length,
    }, options.map(option => describeButton(option, where, {listed})));
    return part('div', {...wrapper(choice, 'choice'), 'role': 'group', 'aria-label': choice.label || null},
                [!where.isBar && choice.label && caption(choice), buttons]);
}

// ---- Sliders, fields and notes. `held` marks one that the visitor is dragging or typing in. ----

/** @param {number} value a C float, whose last digits as a double are noise */
function tidy(value) {
    return Number(value.toPrecision(7));
}

/** @param {Widget} widget @param {Setting} where */
function describeSlider(widget, where) {
    const {value, low, high, step, stops} = widget;
    const range = part('input', {
        ...identity(widget, where),
        ...explanation(widget, where.isBar),
        'type': 'range', 'min': tidy(low), 'step': step ? tidy(step) : 'any',
        'max': tidy(high + step / 1000), // or rounding could put the last step out of reach
        'data-high': high,
        'aria-label': widget.label, 'aria-valuetext': widget.text || null,
        '--filled': `${100 * (value - low) / (high - low)}%`,
        '--stops': stops.length ? stops.map(cssColour).join() : null,
        'class': classes({gradient: stops.length}),
    }, [], input => {
        if (!input.dataset.held)
            input.value = value;
    });
    return part('label', wrapper(widget, 'slider'), [caption(widget), range]);
}

/** @param {Widget} widget @param {Setting} where */
function describeField(widget, where) {
    const entry = part('input', {
        ...identity(widget, where), 'data-autofocus': (widget.style & STYLE.autofocus) !== 0,
        'type': 'text', 'autocomplete': 'off', 'autocapitalize': 'off', 'spellcheck': 'false', 'enterkeyhint': 'go',
    }, [], input => {
        if (!input.dataset.held && input.value !== widget.text)
            input.value = widget.text;
    });
    return part('label', wrapper(widget, 'field'), [caption({...widget, text: ''}), entry]);
}

/** @param {Widget} widget */
function describeNote({label, text, style}) {
    const look = classes({'pair': text, 'dim': style & STYLE.dim, 'new-group': style & STYLE.newGroup});
    return part(style & STYLE.heading ? 'h3' : 'p', {class: look},
                text ? [part('span', {}, label), part('span', {}, text)] : label);
}

/** @param {Widget} widget */
function describeProgress(widget) {
    return part('label', wrapper(widget, 'progress'), [caption(widget), part('progress', {value: widget.value})]);
}

// ---- A place's widgets ----

/** @param {Widget} widget @param {Setting} where @param {boolean} besideField */
function describeWidget(widget, where, besideField) {
    switch (widget.kind) {
    case SLIDER:
        return describeSlider(widget, where);
    case FIELD:
        return describeField(widget, where);
    case NOTE:
        return describeNote(widget);
    case PROGRESS:
        return describeProgress(widget);
    default:
        if (widget.graph)
            return describeGraph(widget.label, widget.graph);
        return widget.kind === TOGGLE && !where.isBar && !where.isMenu
            ? describeSwitch(widget, where) : describeButton(widget, where, {besideField});
    }
}

/** Cuts a list before each widget that does not go on from the one before.
 * @template T
 * @param {T[]} list @param {(item: T) => unknown} goesOn */
function runsOf(list, goesOn) {
    /** @type {[T, ...T[]][]} */
    const runs = [];
    for (const item of list)
        if (!goesOn(item) || !runs.at(-1)?.push(item))
            runs.push([item]);
    return runs;
}

/** @param {Widget[]} widgets @param {Setting} where */
export function describeWidgets(widgets, where) {
    const lines = runsOf(widgets, ({kind, style}) => kind === OPTION || (style & STYLE.sameLine && !where.isBar));
    return lines.map(([first, ...rest]) => {
        if (first.kind === CHOICE)
            return describeChoice(first, rest, where);
        if (rest.length === 0)
            return describeWidget(first, where, false);
        return part('div', wrapper(first, 'line'),
                    [first, ...rest].map(each => describeWidget(each, where, first.kind === FIELD)));
    });
}

/** Each heading starts a section, which the help keeps whole in its columns.
 * @param {Widget[]} widgets @param {Setting} where */
export function describeSections(widgets, where) {
    const sections = runsOf(widgets, ({style}) => !(style & STYLE.heading))
        .map(run => part('section', {class: 'column'}, describeWidgets(run, where)));
    return [part('div', {class: 'sections'}, sections)];
}
