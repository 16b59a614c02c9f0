// The clipboard, and the dialog for when that is refused or a link cannot carry the edits.
import {find} from './dom.js';

const dialog = find('offer', HTMLDialogElement), field = find('offer-field', HTMLInputElement);

/**
 * Resolves to the value of the button that was pressed.
 * @param {{title: string, text: string, toCopy?: string, offersFile?: boolean, copyLabel?: string}} wanted
 * @returns {Promise<string>}
 */
function ask({title, text, toCopy = '', offersFile = false, copyLabel = ''}) {
    find('offer-title', HTMLElement).textContent = title;
    find('offer-text', HTMLElement).textContent = text;
    find('offer-file', HTMLElement).hidden = !offersFile;
    Object.assign(find('offer-copy', HTMLElement), {hidden: !copyLabel, textContent: copyLabel});
    Object.assign(field, {hidden: !toCopy, value: toCopy});
    dialog.returnValue = '';
    dialog.showModal();
    field.select();
    return new Promise(resolve => dialog.addEventListener('close', () => resolve(dialog.returnValue), {once: true}));
}

/** Resolves to whether it is on the clipboard. Some browsers allow that only straight after a click, so
 * the dialog has a button to try again. @param {string} text */
export async function copy(text) {
    for (let copyLabel = navigator.clipboard ? 'Copy' : ''; ; copyLabel = '') {
        try {
            await navigator.clipboard.writeText(text);
            return true;
        } catch {
            const wanted = {title: 'Copy this', text: 'The browser did not let Islet copy it for you.'};
            if (await ask({...wanted, toCopy: text, copyLabel}) !== 'copy')
                return false;
        }
    }
}

/**
 * As page_share() in platform/web/page.h.
 * @param {string} address @param {boolean} hasEdits @param {string} lack
 * @param {{say(text: string): void, save(): void}} page
 */
export async function share(address, hasEdits, lack, {say, save}) {
    const answer = !lack ? 'copy' : await ask({
        title: 'Send it as a file',
        text: `${lack} A file holds all of it, and opens here or in the desktop program.`,
        offersFile: true,
        copyLabel: address && 'Copy a link without the edits',
    });
    if (answer === 'file')
        save();
    if (answer === 'copy' && await copy(`${location.href.split('#')[0]}#${address}`))
        say(`Link copied, with ${hasEdits ? 'your edits and ' : ''}this view${lack ? ' but not your edits' : ''}`);
}
