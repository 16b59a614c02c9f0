// The module that Emscripten makes. web/page.h says the same for the other side.

export interface Page {
    setTitle(title: string): void;
    say(message: string): void;
    setCode(code: string, corrects: boolean): void;
    showPixels(picture: ImageData): void;
    showWebgl(): void;
}

export interface Program {
    ccall(name: 'app_start', result: 'boolean', types: ['string', 'number', 'number'],
          values: [string, number, number]): boolean;
    ccall(name: 'app_open', result: null, types: ['string'], values: [string]): void;
    ccall(name: 'app_edit', result: 'string', types: ['string'], values: [string]): string;
    ccall(name: 'app_facts', result: 'string'): string;
    _app_frame(): number;
    _app_set_webgl(usable: boolean): void;
    _on_screen(width: number, height: number, density: number, refresh: number, byTouch: boolean): void;
    _on_key(key: number, move: number, control: boolean, shift: boolean, repeat: boolean): void;
    _on_moves(moves: number): void;
    _on_drag(pans: boolean, held: boolean, x: number, y: number): void;
    _on_wheel(notches: number): void;
    _on_click(x: number, y: number): void;
    _on_cursor(present: boolean, x: number, y: number): void;
}

export default function load(settings: {page: Page, printErr(line: string): void}): Promise<Program>;
