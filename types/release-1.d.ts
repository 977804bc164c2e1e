// What the checked scripts may call in the scripts of release 1.0, which tsc does not read.

declare module "*/cards.js" {
  export function inWords(card: string): string;
}

declare module "*/dom.js" {
  type Child = Node | string | false | null | undefined;
  export function el(name: string, attributes?: object, ...children: (Child | Child[])[]): HTMLElement;
  export function emit(name: string, detail?: unknown): void;
  export function fill(element: HTMLElement, ...children: (Child | Child[])[]): HTMLElement;
  export function go(url: string): void;
  export function listen(name: "news", handle: (news: { speech: string }) => void): void;
  export function listen(name: "refused", handle: (fault: { message: string }) => void): void;
  export function listen(name: "queue", handle: () => void): void;
  export function onClick(selector: string, handle: (target: HTMLElement) => void): void;
  export function sending(now: boolean): void;
  export function toast(text: string): void;
}

declare module "*/fields.js" {
  export function drawCardFields(): void;
  export function setField(name: string, value: string): void;
}

declare module "*/kept.js" {
  export function forget(key: string): void;
  export function keep(key: string, value: unknown, options?: { forGood: boolean }): void;
  export function recall<Value>(key: string): Value | undefined;
  export function state(): {
    version: number;
    hand: number;
    phase: string;
    names: string[];
    ids: string[];
    order: number[];
    points: number[];
    target: number | null;
    balances: string | null;
    endings: import("../referee/web/static/js/offline/queue.js").Ending[];
  } | null;
}

declare module "*/net.js" {
  export const AWAY: string;
  export function ask(
    url: string,
    options?: { json?: object; form?: FormData | URLSearchParams; seconds?: number; household?: string },
  ): Promise<{
    ok: boolean;
    text: string;
    error: import("../referee/web/static/js/refusals/fault.js").Fault | null;
  }>;
}

declare module "*/outbox.js" {
  export function send(tap: object, options: { label: string; version: number }): void;
  export function refused(
    fault: import("../referee/web/static/js/refusals/fault.js").Fault,
    options: {
      drafts: import("../referee/web/static/js/entry/drafts.js").DraftKey[];
      next?: string;
      back: string;
      within?: ParentNode;
    },
  ): void;
}

declare module "*/photo.js" {
  export function photoButtons(take: (file: File) => void): HTMLElement[];
  export function readPhoto(
    file: File,
    options: { url: string; longest: number },
  ): Promise<{
    reading: {
      advice: string | null;
      progress: import("../referee/web/static/js/camera/catch-up.js").Progress;
    };
  }>;
}

declare module "*/sheets.js" {
  export function closeSheets(): void;
  export function sheet(title: string): {
    dialog: HTMLDialogElement;
    body: HTMLElement;
    footer: HTMLElement;
    close(): void;
  };
  export function tell(title: string, message: string): void;
}
