// Files in and out. One that the visitor picks or drops is copied among the program's files, which are
// in memory, and one that the program writes is a download.
/** @import {Program} from './islet.js' */
import {find} from './dom.js';

const FOLDER = '/opened'; // OPENED_FOLDER in platform/web/page.h
const MAX_MEGABYTES = 256; // of one file, and of all that are kept
const SECONDS_TO_DOWNLOAD = 60;

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
export function download(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes], {type: 'application/octet-stream'}));
    Object.assign(document.createElement('a'), {href, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(href), 1000 * SECONDS_TO_DOWNLOAD);
}

export function pickFile() {
    find('picker', HTMLInputElement).click();
}

export class OpenedFiles {
    /** The size of each, by its path, with the oldest first. @type {Map<string, number>} */
    #kept = new Map();

    /** @param {Program} program @param {(text: string) => void} say @param {() => void} wake */
    constructor(program, say, wake) {
        this.program = program;
        this.say = say;
        this.wake = wake;
        program.FS.mkdir(FOLDER);
        const picker = find('picker', HTMLInputElement);
        picker.addEventListener('cancel', () => program._on_no_file());
        picker.addEventListener('change', () => {
            this.#take(picker.files?.[0], 'on_file');
            picker.value = ''; // or the same file could not be picked again
        });
        this.#listenToDrops();
    }

    #listenToDrops() {
        const mark = (/** @type {boolean} */ on) => document.body.classList.toggle('dropping', on);
        addEventListener('dragover', event => {
            if (!event.dataTransfer?.types.includes('Files'))
                return;
            event.preventDefault();
            mark(true);
        });
        addEventListener('dragleave', () => mark(false));
        addEventListener('drop', event => {
            const file = event.dataTransfer?.files[0];
            mark(false);
            if (file)
                event.preventDefault();
            this.#take(file, 'on_drop');
        });
    }

    /** @param {File | undefined} file @param {'on_file' | 'on_drop'} tell */
    async #take(file, tell) {
        if (!file)
            return;
        this.say('');
        try {
            if (file.size > MAX_MEGABYTES << 20)
                throw new Error(`a browser opens at most ${MAX_MEGABYTES} MB`);
            const path = `${FOLDER}/${file.name.replaceAll('/', '_')}`;
            this.#keep(path, new Uint8Array(await file.arrayBuffer()));
            this.program.ccall(tell, null, ['string'], [path]);
        } catch (cause) {
            this.say(`${file.name} cannot be opened: ${cause instanceof Error ? cause.message : cause}`);
        }
        this.wake();
    }

    /** Older ones stay while there is room, so that Back can open them again.
     * @param {string} path @param {Uint8Array} bytes */
    #keep(path, bytes) {
        this.#kept.delete(path);
        let total = [...this.#kept.values()].reduce((sum, size) => sum + size, bytes.length);
        for (const [old, size] of this.#kept) {
            if (total <= MAX_MEGABYTES << 20)
                break;
            this.program.FS.unlink(old);
            this.#kept.delete(old);
            total -= size;
        }
        this.program.FS.writeFile(path, bytes, {canOwn: true});
        this.#kept.set(path, bytes.length);
    }
}
