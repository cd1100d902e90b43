// Tells the site the teacher's time zone, so that a lesson gets their day. Copies the link for home.

const ZONE = `gradus_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
const YEAR = 365 * 24 * 60 * 60;
const isTold = () => document.cookie.split("; ").includes(ZONE);

if (!isTold()) {
  document.cookie = `${ZONE}; path=/; max-age=${YEAR}; samesite=lax`;
  // A write-up that was drawn before the site knew may be of the wrong day. Nothing is typed yet.
  const drawnFor = document.querySelector("[data-today]")?.dataset.today;
  if (isTold() && drawnFor && new Date(`${drawnFor}T12:00`).toDateString() !== new Date().toDateString()) location.reload();
}

// Once something is typed, a link opens beside the write-up and leaves it as it is.
document.querySelector(".write-up form")?.addEventListener("input", () => {
  for (const link of document.querySelectorAll(".write-up form p a, .write-up .takes a")) link.target = "_blank";
}, { once: true });

for (const button of document.querySelectorAll("[data-copy-link]")) {
  const field = button.previousElementSibling;
  button.hidden = false;
  button.addEventListener("click", async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: now copy it";
    }
    setTimeout(() => (button.textContent = "Copy"), 3000);
  });
}
