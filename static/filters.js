// Keeps the list's address short enough to read and share: filters that are not in use stay out.
document.querySelector("form.filters").addEventListener("htmx:configRequest", ({ detail: { formData } }) => {
  const given = [...formData].filter(([name, value]) => value && !(name === "sort" && value === "best"));
  for (const name of new Set(formData.keys())) formData.delete(name);
  for (const [name, value] of given) formData.append(name, value);
});
