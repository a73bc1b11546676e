// What GNOME Shell gives an extension. Its objects differ between releases, so they are left untyped.

type MetaWindow = any;
type Actor = any;
type ClutterEvent = any;
declare const global: any;
declare const Clutter: any, Cogl: any, Gio: any, GLib: any, GObject: any, Graphene: any, Meta: any, Shell: any, St: any;
declare const Main: any, InputSources: any;
declare const console: { warn(text: string): void };
declare class TextEncoder {
  encode(text: string): Uint8Array;
}

/** Deskhand writes these above the extension: the only program that it answers, and the socket's folder. */
declare const PROGRAM: string;
declare const FOLDER: string;
