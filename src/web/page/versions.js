// The edited versions of each island. A save writes a new record, and deletes only the one that it
// grew from. So edits in two tabs, or to the untouched island, make two versions and destroy none.
import * as database from './database.js';

const RECENT_KEPT = 16;

class Version {
    /** The keys that it has had, which storage may still hold. @type {string[]} */
    oldKeys = [];
    /** Held until storage has them. @type {Uint8Array | null} */
    bytes = null;
    hasFailed = false;

    /** @param {string} code @param {string} key is empty for the untouched island */
    constructor(code, key) {
        this.code = code;
        this.key = key;
    }
}

/** With two tabs on one code, each comes back to its own version. @param {Version} version */
function rememberInTab({code, key}) {
    try {
        sessionStorage.setItem(`islet/${code}`, key);
    } catch {
        // It comes back to the newest.
    }
}

/** @param {string} code */
function lastInTab(code) {
    try {
        return sessionStorage.getItem(`islet/${code}`) ?? '';
    } catch {
        return '';
    }
}

export class Versions {
    /** The one that is being opened. Its bytes are null if there is none.
     * @type {{isPending: boolean, key: string, bytes: Uint8Array | null}} */
    record = {isPending: false, key: '', bytes: null};
    /** @type {Set<Version>} */
    unsaved = new Set();
    /** The newest records of any world. @type {{key: string, time: string}[]} */
    recent = [];
    #shown = new Version('', '');
    /** How many other versions it had when they were last listed. */
    #otherCount = Infinity;

    /**
     * @param {(text: string) => void} say
     * @param {(keys: string[]) => void} offer is told of the others; '' is the untouched island
     */
    constructor(say, offer) {
        this.say = say;
        this.offer = offer;
        database.open().catch(() => {}); // the first read or write reports a refusal
    }

    /** Oldest first. @param {string} code @param {() => void} onFailure */
    async #keysOf(code, onFailure = () => {}) {
        const stored = await database.keysOf(code).catch(() => {
            onFailure();
            return [];
        });
        const held = [...this.unsaved].filter(version => version.code === code);
        const keys = new Set([...stored, ...held.map(version => version.key)]);
        held.flatMap(version => version.oldKeys).forEach(key => keys.delete(key));
        return [...keys].sort();
    }

    /** @param {string} key */
    #held(key) {
        return [...this.unsaved].find(version => version.key === key);
    }

    /** Fills in `record` with the version wanted, or else this tab's own, or else the newest.
     * @param {string} code @param {string} wanted */
    async request(code, wanted) {
        this.record = {isPending: true, key: '', bytes: null};
        const {record} = this;
        const keys = await this.#keysOf(code, () => this.say('This browser refuses to open stored edits'));
        record.key = [wanted, lastInTab(code)].find(key => keys.includes(key)) ?? keys.at(-1) ?? '';
        try {
            if (record.key)
                record.bytes = this.#held(record.key)?.bytes ?? await database.read(record.key);
        } catch (cause) {
            this.say(`This is the untouched island. Your edits to ${code} cannot be read: ${cause}`);
        }
        record.isPending = false;
    }

    /** Call it when another world goes on show. One from a link or a file is a version with no key, as
     * the untouched island is, so editing it replaces none of the visitor's.
     * @param {string} code @param {boolean} isRecord */
    show(code, isRecord) {
        const key = isRecord ? this.record.key : '';
        this.#shown = this.#held(key) ?? new Version(code, key);
        this.#otherCount = Infinity;
        if (isRecord) {
            rememberInTab(this.#shown);
            this.say('Your edits to this island are back');
        }
        this.offer([]);
        this.list();
    }

    async list() {
        this.#listRecent();
        const shown = this.#shown, {key} = shown, keys = await this.#keysOf(shown.code);
        if (shown !== this.#shown || key !== shown.key)
            return;
        const others = keys.filter(other => other !== key).reverse();
        if (key && others.length > this.#otherCount)
            this.say('Another tab has edited this island too. Its edits are kept as another version');
        this.#otherCount = others.length;
        const hasUntouched = key && !shown.code.startsWith('file:');
        this.offer(hasUntouched ? ['', ...others] : others);
    }

    async #listRecent() {
        const dated = (/** @type {string} */ key) => key.slice(key.indexOf('/'));
        const keys = await database.allKeys().catch(() => []);
        keys.sort((one, other) => dated(one) < dated(other) ? 1 : -1);
        this.recent = keys.slice(0, RECENT_KEPT).map(key => ({key, time: database.timeOf(key)}));
    }

    /** Stores the world on show. @param {Uint8Array} bytes */
    async save(bytes) {
        const version = this.#shown, key = database.newKey(version.code);
        const oldKeys = version.key ? [...version.oldKeys, version.key] : [];
        Object.assign(version, {key, oldKeys, bytes});
        this.unsaved.add(version);
        rememberInTab(version);
        try {
            await database.replace(oldKeys, key, bytes);
            if (version.hasFailed)
                this.say('Your edits are saved now');
            version.hasFailed = false;
            if (version.key === key) {
                Object.assign(version, {oldKeys: [], bytes: null});
                this.unsaved.delete(version);
            }
        } catch (cause) {
            const isFull = cause instanceof DOMException && cause.name === 'QuotaExceededError';
            const why = isFull ? "this browser's storage is full" : 'this browser refuses to store them';
            if (!version.hasFailed)
                this.say(`Your edits to ${version.code} will go when this page closes: ${why}`);
            version.hasFailed = true;
        }
        this.list();
    }

    get saveHasFailed() {
        return this.unsaved.has(this.#shown) && (this.#shown.hasFailed || database.isRefused);
    }

    /** @param {string} key */
    async remove(key) {
        const held = this.#held(key);
        if (held)
            this.unsaved.delete(held);
        await Promise.allSettled([key, ...held?.oldKeys ?? []].map(database.remove));
        this.list();
    }
}
