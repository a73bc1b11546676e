// What Deskhand and a helper say to each other, as `helper/wire.rs` has it on the other side.

interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Point {
  x: number;
  y: number;
}

type Kind = "normal" | "dialog" | "utility" | "dock" | "desktop" | "menu" | "splash" | "notification";
type State = "maximized" | "fullscreen" | "minimized" | "above" | "parked";
type Change = "title" | "place" | "any";
type Role = "palette" | "notice" | "scenery" | "bar" | "handle";
type Board = "clipboard" | "primary";

interface WindowReport {
  id: number;
  app: string;
  instance: string;
  title: string;
  process: number;
  kind: Kind;
  owner: number | null;
  frame: Rect;
  least: [number, number];
  /** Null for one that is on all of them. */
  workspace: string | null;
  /** Higher is later. */
  used: number;
  modal: boolean;
  fixed: boolean;
  unlisted: boolean;
  urgent: boolean;
  fullscreen: boolean;
  /** Across, and down. */
  maximized: [boolean, boolean];
  minimized: boolean;
  parked: boolean;
}

interface MonitorReport {
  frame: Rect;
  area: Rect;
  /** Units, and device pixels, to a logical pixel. */
  scale: number;
  density: number;
  primary: boolean;
}

interface Screens {
  monitors: MonitorReport[];
  pointer: Point;
}

interface Report {
  screens: Screens;
  windows: WindowReport[];
  focused: number | null;
  /** In order, without the one that windows are parked on. */
  workspaces: string[];
  workspace: string;
  held: boolean;
}

/** Both helpers obey these. */
interface WindowOrders {
  report(): Report;
  screens(): Screens;
  place(order: { window: number; frame: Rect }): void;
  set(order: { window: number; state: State; on: boolean }): void;
  send(order: { window: number; workspace: string }): void;
  focus(order: { window: number | null }): void;
  raise(order: { window: number }): void;
  close(order: { window: number }): void;
  go(order: { workspace: string }): void;
  lot(order: { on: boolean }): void;
  desktop(): void;
}

/** One with a number is answered, with what its last order gave. */
interface Errand {
  n: number | null;
  orders: ({ is: string } & Record<string, unknown>)[];
}

type News =
  | { is: "done"; n: number; result: unknown; error: string | null }
  | { is: "changed"; what: Change }
  | { is: "closed" | "dismissed" }
  | { is: "pressed"; key: string; screens?: Screens }
  | { is: "layout"; index: number }
  | { is: "key"; code: number; state: number; repeat: boolean }
  | { is: "modifiers"; state: number }
  | { is: "preedit"; text: string; caret: number }
  | { is: "commit"; text: string }
  | { is: "pointer"; surface: number; at: Point }
  | { is: "left"; surface: number }
  | { is: "button"; surface: number; button: number; down: boolean }
  | { is: "scroll"; surface: number; notches: number }
  | { is: "copied" };

/** Deskhand writes these above the script. */
declare const PROTOCOL: number;
