// The functions that platform/web/page.h declares, for Emscripten's linker. Each passes on to page/main.js.
/* global mergeInto, LibraryManager, Module, UTF8ToString, HEAPU8 */
mergeInto(LibraryManager.library, {
    page_set_title: function (title) {
        Module.page.setTitle(UTF8ToString(title));
    },
    page_say: function (message) {
        Module.page.say(UTF8ToString(message));
    },
    page_set_code: function (code, corrects) {
        Module.page.setCode(UTF8ToString(code), corrects !== 0);
    },
    page_share: function () {
        Module.page.share();
    },
    page_add_button: function (name, title, key, icon) {
        Module.page.addButton(...[name, title, key, icon].map(text => UTF8ToString(text)));
    },
    page_show_pixels: function (bytes, width, height) {
        const view = new Uint8ClampedArray(HEAPU8.buffer, bytes, 4 * width * height);
        Module.page.showPixels(new ImageData(view, width, height));
    },
    page_show_webgl: function () {
        Module.page.showWebgl();
    },
    page_random: function () {
        return crypto.getRandomValues(new Int32Array(1))[0];
    },
});
