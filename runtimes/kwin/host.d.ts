// What KWin gives a script. Its objects differ between Plasma 5 and 6, so they are left untyped.

type KWinWindow = any;
declare const workspace: any;
declare const KWin: { PlacementArea: number; ScreenArea: number };
declare function registerShortcut(name: string, text: string, keys: string, run: () => void): void;
declare function callDBus(
  service: string,
  path: string,
  iface: string,
  method: string,
  argument: string,
  answered: (answer: string) => void,
): void;

/** Deskhand writes these above the script: its unique name on the bus, and that of its doorbell. */
declare const DAEMON: string;
declare const DOORBELL: string;
/** The desktop that windows are parked on. Its name lets a later run find it. */
declare const LOT: string;
declare const console: { warn(text: string): void };
