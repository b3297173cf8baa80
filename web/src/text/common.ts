// Words that every screen uses.

const en = {
  suits: { red: "Red", blue: "Blue", green: "Green", yellow: "Yellow" },
  wizard: "Wizard",
  jester: "Jester",
  seat: (n: number) => `Seat ${n}`,
  you: "you",
  close: "Close",
  cancel: "Cancel",
  copy: "Copy link",
  copied: "Copied",
  share: "Share",
  loading: "Loading…",
  notLoaded: "This part of the page could not be loaded. Check your connection.",
  reload: "Reload the page",
};

const de: typeof en = {
  suits: { red: "Rot", blue: "Blau", green: "Grün", yellow: "Gelb" },
  wizard: "Zauberer",
  jester: "Narr",
  seat: (n) => `Platz ${n}`,
  you: "du",
  close: "Schließen",
  cancel: "Abbrechen",
  copy: "Link kopieren",
  copied: "Kopiert",
  share: "Teilen",
  loading: "Wird geladen …",
  notLoaded: "Dieser Teil der Seite konnte nicht geladen werden. Prüfe deine Verbindung.",
  reload: "Seite neu laden",
};

export const common = { en, de };
