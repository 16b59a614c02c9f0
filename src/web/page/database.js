// The records in IndexedDB. Each is the bytes of a .islet file, under the key CODE/TIME/RANDOM.
// A world that was opened from a file has file:NAME for its code.
// Visitors have these stored, so another layout needs a higher LAYOUT and an upgrade from this one.

const NAME = 'islet', LAYOUT = 1, STORE = 'worlds';
const LONGEST_OPENING = 10_000; // milliseconds: a browser may never answer

/** @type {Promise<IDBDatabase> | null} */
let connection = null;

/** Whether the last attempt to open the database failed. */
export let isRefused = false;

/** @returns {Promise<IDBDatabase>} */
function connect() {
    return new Promise((resolve, reject) => {
        const request = indexedDB.open(NAME, LAYOUT);
        setTimeout(reject, LONGEST_OPENING, new DOMException('no answer', 'TimeoutError'));
        request.onupgradeneeded = () => request.result.createObjectStore(STORE);
        request.onerror = () => reject(request.error);
        request.onsuccess = () => {
            const database = request.result;
            database.onclose = database.onversionchange = () => {
                database.close();
                connection = null;
            };
            resolve(database);
        };
    });
}

/** Opens the database, unless it is open already. */
export async function open() {
    try {
        const database = await (connection ??= connect());
        isRefused = false;
        return database;
    } catch (cause) {
        connection = null;
        isRefused = true;
        throw cause;
    }
}

/**
 * It commits without waiting for any reply, so that a write can outlive the page.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
 * @returns {Promise<T>}
 */
async function transact(mode, ask) {
    const transaction = (await open()).transaction(STORE, mode);
    const request = ask(transaction.objectStore(STORE));
    transaction.commit();
    return new Promise((resolve, reject) => {
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
    });
}

/** The keys of one code sort by time. @param {string} code */
export function newKey(code) {
    return `${code}/${new Date().toISOString()}/${crypto.getRandomValues(new Uint32Array(1))[0]}`;
}

/** As the visitor's language writes it. @param {string} key */
export function timeOf(key) {
    return new Date(key.split('/')[1] ?? '').toLocaleString([], {dateStyle: 'short', timeStyle: 'medium'});
}

/** @param {string} code */
export async function keysOf(code) {
    const range = () => IDBKeyRange.bound(`${code}/`, `${code}/\uffff`);
    return (await transact('readonly', store => store.getAllKeys(range()))).map(String);
}

export async function allKeys() {
    return (await transact('readonly', store => store.getAllKeys())).map(String);
}

/** Anything but bytes reads as an empty file. @param {string} key */
export async function read(key) {
    const value = await transact('readonly', store => store.get(key));
    return value instanceof Uint8Array ? value : new Uint8Array();
}

/**
 * Does all of it or none.
 * @param {string[]} oldKeys
 * @param {string} key
 * @param {Uint8Array} bytes
 */
export function replace(oldKeys, key, bytes) {
    return transact('readwrite', store => {
        const request = store.put(bytes, key); // first, as it may throw
        oldKeys.forEach(old => store.delete(old));
        return request;
    });
}

/** @param {string} key */
export function remove(key) {
    return transact('readwrite', store => store.delete(key));
}
