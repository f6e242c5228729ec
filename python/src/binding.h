#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "vidask/export.h"
#include "worker.h"

namespace vidask::python {

namespace nb = nanobind;

// Bytes, since a file's name need not be valid text.
using Keywords = std::map<std::string, std::vector<nb::bytes>>;

inline std::string text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

void set_keywords(const OptionTable& table, const Keywords& keywords);
// Adds the table's entries to the module's `tables`.
void describe(nb::module_& module, const char* name, const OptionTable& table);

// Every form that the command line can print the result in.
template <class Result>
Output output_of(const Result& result) {
  Output output{{{"json", to_json(result)}}};
  if constexpr (requires { to_csv(result); }) output.forms["csv"] = to_csv(result);
  if constexpr (requires { to_srt(result); }) output.forms["srt"] = to_srt(result);
  if constexpr (requires { to_vtt(result); }) output.forms["vtt"] = to_vtt(result);
  if constexpr (requires { to_html(result); }) output.forms["html"] = to_html(result);
  if constexpr (requires { to_markdown(result); }) output.forms["markdown"] = to_markdown(result);
  if constexpr (requires { to_latex(result); }) output.forms["latex"] = to_latex(result);
  return output;
}

// Adds the function name(keywords, arguments...), which checks the keywords against `table` and gives a job. `run`
// is called on the worker's thread, so its arguments must not be Python objects.
template <class Options, class... Arguments>
void add_call(nb::module_& module, const char* name, std::type_identity_t<OptionTable (*)(Options&)> table,
              Output (*run)(const Context&, const Options&, const Arguments&...)) {
  Options defaults;
  describe(module, name, table(defaults));
  module.def(name, [table, run](const Keywords& keywords, const Arguments&... arguments) {
    Options options;
    set_keywords(table(options), keywords);
    return Job{[=](const Context& context) { return run(context, options, arguments...); }};
  });
}

void add_calls(nb::module_& module);

}  // namespace vidask::python
