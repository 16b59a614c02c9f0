// Two canvases that fill the stage, one for WebGL and one for pictures from the CPU.

const MAX_DENSITY = 2; // finer pixels cost much and show little
const MAX_FLAT_PIXELS = 1.5e6; // past this, the CPU's pictures give up density
const LONGEST_SIDE = 8192;

export class Screen {
    width = 0;
    height = 0;
    density = 1;

    /** The display's period in seconds: the shortest seen, as some allow only 30 frames a second. */
    refresh = 1 / 30;
    #lastTick = -Infinity;

    /**
     * @param {HTMLElement} stage
     * @param {HTMLCanvasElement} webgl
     * @param {HTMLCanvasElement} flat
     */
    constructor(stage, webgl, flat) {
        this.stage = stage;
        this.webgl = webgl;
        this.flat = flat;
    }

    /** @param {number} milliseconds the time of an animation frame */
    tick(milliseconds) {
        const interval = (milliseconds - this.#lastTick) / 1000;
        this.refresh = Math.max(Math.min(this.refresh, interval), 1 / 60);
        this.#lastTick = milliseconds;
    }

    /** Call it just before drawing, since a canvas goes blank when its size changes. */
    measure() {
        const {clientWidth: width, clientHeight: height} = this.stage;
        const affordable = this.flat.hidden ? Infinity : Math.sqrt(MAX_FLAT_PIXELS / (width * height));
        this.density = Math.min(devicePixelRatio, MAX_DENSITY, Math.max(affordable, 1),
                                LONGEST_SIDE / Math.max(width, height));
        this.width = Math.round(width * this.density);
        this.height = Math.round(height * this.density);
        resize(this.webgl, this);
    }

    /** @param {ImageData} picture */
    showPixels(picture) {
        resize(this.flat, picture);
        this.flat.getContext('2d', {alpha: false})?.putImageData(picture, 0, 0);
        this.#show(this.flat);
    }

    showWebgl() {
        this.#show(this.webgl);
    }

    toggleFull() {
        const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
        change.catch(() => {}); // the visitor can see that it was refused
    }

    /** @param {HTMLCanvasElement} front */
    #show(front) {
        for (const canvas of [this.webgl, this.flat])
            canvas.toggleAttribute('hidden', canvas !== front);
    }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{width: number, height: number}} size
 */
function resize(canvas, {width, height}) {
    if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, {width, height});
}
