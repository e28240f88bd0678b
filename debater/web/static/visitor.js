// Runs before any other script reads the browser's storage: what one person left there is not for the next.
{
  const { visitor } = document.currentScript.dataset;
  // With nobody signed in it stays, so that a student whose sign-in ran out loses no words.
  for (const storage of visitor ? [localStorage, sessionStorage] : []) {
    if (storage.visitor && storage.visitor !== visitor) {
      Object.keys(storage).forEach((key) => key !== "theme" && storage.removeItem(key));
    }
    storage.visitor = visitor;
  }
  // Another tab, or the Back button, must not go on showing the last person's page.
  const leaveIfStale = () => (localStorage.visitor ?? "") !== visitor && location.reload();
  addEventListener("storage", ({ key }) => key === "visitor" && leaveIfStale());
  addEventListener("pageshow", ({ persisted }) => persisted && leaveIfStale());
}
