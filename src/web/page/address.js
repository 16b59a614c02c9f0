// The address. All that is ours follows its #, so that any static host can serve it: a world's name,
// and in a link its edits and view after an &. Each world that is shown is one entry in the history.

const LONGEST_NAME = 300, LONGEST_LINK = 17_000; // the program refuses less than this
const OURS = 'islet'; // the state of an entry that has shown a world

/** Either part may be any text at all. @returns {[name: string, link: string]} */
export function readAddress() {
    const [, name = '', link = ''] = /^#?([^&]*)&?(.*)/s.exec(location.hash) ?? [];
    return [decoded(name.slice(0, 9 * LONGEST_NAME)).slice(0, LONGEST_NAME), decoded(link.slice(0, LONGEST_LINK))];
}

/** @param {string} text */
function decoded(text) {
    try {
        return decodeURIComponent(text);
    } catch {
        return text;
    }
}

/** @param {string} name */
function hashFor(name) {
    return `#${encodeURIComponent(name).replace('%3A', ':')}`;
}

export class Address {
    #name = '';
    /** Of the world on show. */
    #hash = '';
    /** Whether the present entry asks for a world that has not come. The page opens on such a one. */
    #isAsking = true;
    #isGoingBack = false;

    /** @param {() => void} open is called when the visitor changes it @param {() => void} onNewEntry */
    constructor(open, onNewEntry) {
        this.onNewEntry = onNewEntry;
        addEventListener('hashchange', () => {
            const isOwnDoing = this.#isGoingBack && location.hash === this.#hash;
            this.#isGoingBack = false;
            this.#isAsking = !isOwnDoing;
            if (this.#isAsking)
                open();
        });
    }

    /** Call it when a world goes on show. A link stays whole. @param {string} name @param {boolean} isLink */
    arrive(name, isLink) {
        const hash = isLink && this.#isAsking ? location.hash : hashFor(name);
        const isNew = !this.#isAsking && hash !== this.#hash;
        if (isNew)
            this.onNewEntry();
        this.#name = name;
        this.#write(isNew ? 'pushState' : 'replaceState', hash);
    }

    /** Call it when no other world is coming. An entry that the visitor has just added is stepped back
     * from, as correcting it would leave the same world in the history twice. */
    stay() {
        if (!this.#isAsking || !this.#hash)
            return;
        if (history.state === OURS || location.hash === this.#hash) {
            this.#write('replaceState', this.#hash);
            return;
        }
        this.#isAsking = false;
        this.#isGoingBack = true;
        history.back();
    }

    /** Once the visitor has edited a link's island, a reload should bring their work and not the link's. */
    dropLink() {
        const hash = hashFor(this.#name);
        if (!this.#isAsking && !this.#isGoingBack && hash !== this.#hash)
            this.#write('replaceState', hash);
    }

    /** @param {'pushState' | 'replaceState'} how @param {string} hash */
    #write(how, hash) {
        this.#hash = hash;
        this.#isAsking = false;
        try {
            history[how](OURS, '', hash);
        } catch {
            // Some browsers refuse a flood of changes. The next world tries again.
        }
    }
}
