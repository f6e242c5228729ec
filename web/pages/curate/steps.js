// Each is a module of that name in this folder. `waiting` counts what it has to do, from the project's counts.
export const steps = [
  { name: "collect", title: "Collect" },
  { name: "filter", title: "Filter", needsName: true, waiting: (project) => project.videos.undecided },
  { name: "annotate", title: "Annotate", needsName: true },
  { name: "options", title: "Options", waiting: (project) => project.items.needs_options },
  { name: "review", title: "Review", needsName: true, waiting: (project) => project.items.needs_review },
  { name: "export", title: "Export" },
  { name: "study", title: "Study" },
];
