// The module that Emscripten makes. platform/web/page.h says the same for the other side.
import type {Versions} from './versions.js';

export interface Page {
    versions: Versions;
    setTitle(title: string): void;
    say(message: string): void;
    setCode(code: string, corrects: boolean): void;
    share(): void;
    addButton(name: string, title: string, key: string, icon: string): void;
    showPixels(picture: ImageData): void;
    showWebgl(): void;
}

export interface Program {
    ccall(name: 'app_start', result: 'boolean', types: ['string', 'number', 'number'],
          values: [string, number, number]): boolean;
    ccall(name: 'app_open' | 'app_open_version' | 'app_run', result: null, types: ['string'],
          values: [string]): void;
    ccall(name: 'app_edit', result: 'string', types: ['string'], values: [string]): string;
    ccall(name: 'app_facts', result: 'string'): string;
    _app_frame(): number;
    _app_is_idle(): number;
    _app_save(isEnding: boolean): void;
    _app_set_webgl(usable: boolean): void;
    _on_screen(width: number, height: number, unitsWide: number, unitsHigh: number, density: number,
        refresh: number, byTouch: boolean): void;
    _on_key(kind: number, key: number, position: number, control: boolean, shift: boolean,
        repeat: boolean): void;
    _on_text(character: number): void;
    _on_pointer(kind: number, id: number, button: number, isTouch: boolean, x: number, y: number): void;
    _on_wheel(notches: number): void;
    _on_focus_lost(): void;
    _on_expose(): void;
}

export default function load(settings: {page: Page, printErr(line: string): void}): Promise<Program>;
