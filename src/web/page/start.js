// Loads the rest of the page. It imports nothing itself, so that it can say when another file fails.

import('./main.js').then(main => main.run()).catch(cause => {
    document.getElementById('splash')?.classList.add('failed');
    document.getElementById('splash-text')?.replaceChildren(
        `Islet could not start. Reload the page to try again. (${cause})`);
});
