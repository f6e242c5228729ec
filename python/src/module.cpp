#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>

#include <algorithm>
#include <array>

#include "binding.h"

namespace vidask::python {
namespace {

// Invalid bytes, as a file's name may bring, become replacement characters.
nb::object str_of(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

// The array keeps `data` alive. It is read-only if `Number` is const.
template <class Number>
nb::object share(const std::shared_ptr<Number>& data, const std::vector<std::size_t>& shape) {
  using Owner = std::shared_ptr<Number>;
  const nb::capsule owner(new Owner(data), [](void* held) noexcept { delete static_cast<Owner*>(held); });
  // Left to nanobind, a Ctrl-C during this import would become a TypeError.
  nb::module_::import_("numpy");
  return nb::ndarray<nb::numpy, Number>(data.get(), shape.size(), shape.data(), owner).cast();
}

nb::object part_of(const std::string& text) { return str_of(text); }
nb::object part_of(const OwnModel::Frame& frame) {
  return share(frame.rgb, {static_cast<std::size_t>(frame.height), static_cast<std::size_t>(frame.width), 3});
}

// In the order of the fields of vidask.Request.
nb::tuple fields_of(const OwnModel::Request& request) {
  nb::list messages;
  for (const OwnModel::Message& message : request.messages) {
    nb::list parts;
    for (const auto& part : message.parts) parts.append(std::visit([](auto& each) { return part_of(each); }, part));
    messages.append(nb::make_tuple(message.role, parts));
  }
  return nb::make_tuple(messages, request.max_tokens, request.temperature, request.top_p, request.seed,
                        request.video.empty() ? nb::none() : nb::cast(request.video),
                        request.range ? nb::cast(std::pair(request.range->start, request.range->end)) : nb::none(),
                        request.fps > 0 ? nb::cast(request.fps) : nb::none());
}

// Each gives the event's kind, and then what it holds.
nb::tuple tuple_of(const Progress& progress) {
  constexpr std::array units = {"bytes", "seconds", "items"};
  return nb::make_tuple("progress", str_of(progress.task), progress.done, progress.total,
                        units.at(static_cast<std::size_t>(progress.unit)));
}

nb::tuple tuple_of(const Words& words) { return nb::make_tuple(words.kind, str_of(words.text)); }

nb::tuple tuple_of(const Requests& requests) {
  nb::list batch;
  for (const OwnModel::Request& request : requests.batch) batch.append(fields_of(request));
  return nb::make_tuple("requests", requests.label, batch);
}

nb::tuple tuple_of(const Output& output) {
  nb::dict forms;
  for (const auto& [name, text] : output.forms) forms[name.c_str()] = str_of(text);
  nb::dict arrays;
  for (const auto& [name, array] : output.arrays) {
    arrays[name.c_str()] = std::visit([&](const auto& data) { return share(data, array.shape); }, array.data);
  }
  return nb::make_tuple("output", forms, arrays);
}

nb::tuple tuple_of(const Error& error) { return nb::make_tuple("error", to_json(error)); }

// An inherited worker is never destroyed: that would wait for threads that are not there, and close the parent's store.
class Handle {
 public:
  explicit Handle(const Keywords& keywords) {
    EngineOptions options;
    set_keywords(engine_options(options), keywords);
    worker_ = std::make_unique<Worker>(options);
  }
  ~Handle() { close(); }

  Worker* operator->() const {
    if (!worker_) throw Error(ErrorCode::cancelled, "the engine was closed");
    return worker_.get();
  }

  void close() {
    if (worker_ && worker_->is_inherited()) std::ignore = worker_.release();
    worker_.reset();
  }

 private:
  std::unique_ptr<Worker> worker_;
};

nb::object take(Handle& worker) {
  const std::optional<Event> event = worker->take();
  if (!event) return nb::none();
  return std::visit([](const auto& each) { return tuple_of(each); }, *event);
}

using ReplyFields = std::tuple<nb::bytes, bool, double, std::optional<int>, std::optional<int>>;

void reply(Handle& worker, const std::vector<ReplyFields>& batch) {
  std::vector<OwnModel::Reply> replies;
  replies.reserve(batch.size());
  for (const auto& [text, cut_short, log_probability, prompt_tokens, reply_tokens] : batch) {
    replies.push_back({text_of(text), cut_short, log_probability, prompt_tokens, reply_tokens});
  }
  worker->reply(std::move(replies));
}

std::string add_model(Handle& worker, const std::string& label, const std::string& identity, int batch_size, bool sees,
                      bool takes_video, bool is_small, int image_size, int image_tokens, int context_tokens) {
  return worker->add_model(
      label, {{}, identity, batch_size, sees, takes_video, is_small, image_size, image_tokens, context_tokens});
}

void raise_as_failure(const std::exception_ptr& thrown, void* failure_type) try {
  std::rethrow_exception(thrown);
} catch (const Error& error) {
  PyErr_SetString(static_cast<PyObject*>(failure_type), to_json(error).c_str());
}

}  // namespace

void set_keywords(const OptionTable& table, const Keywords& keywords) {
  OptionValues values;
  for (const auto& [name, texts] : keywords) {
    std::ranges::transform(texts, std::back_inserter(values[name]), text_of);
  }
  set_options(table, values);
}

void describe(nb::module_& module, const char* name, const OptionTable& table) {
  constexpr std::array types = {"flag", "integer", "number", "time", "text", "path", "choice"};
  nb::list entries;
  for (const Option& option : table) {
    entries.append(nb::make_tuple(option.name, option.help, types.at(static_cast<std::size_t>(option.type)),
                                  option.is_list, option.choices, option.default_text));
  }
  module.attr("tables")[name] = entries;
}

}  // namespace vidask::python

NB_MODULE(_native, module) {
  using namespace vidask::python;
  // A daemon thread may hold a worker when the interpreter ends.
  nb::set_leak_warnings(false);

  // Its argument is the error as JSON.
  PyObject* failure = PyErr_NewException("vidask._native.Failure", nullptr, nullptr);
  module.attr("Failure") = nb::handle(failure);
  nb::register_exception_translator(raise_as_failure, failure);

  module.attr("version") = std::string(vidask::version());
  module.attr("tables") = nb::dict();
  vidask::EngineOptions defaults;
  describe(module, "engine", engine_options(defaults));

  const nb::class_<Job> job(module, "Job");
  nb::class_<Handle>(module, "Worker")
      .def(nb::init<const Keywords&>())
      .def("fileno", [](Handle& worker) { return worker->descriptor(); })
      .def("add_model", add_model)
      .def("start", [](Handle& worker, const Job& next) { worker->start(next); })
      .def("is_busy", [](Handle& worker) { return worker->is_busy(); })
      .def("take", take)
      .def("reply", reply)
      .def("cancel", [](Handle& worker) { worker->cancel(); })
      .def("close", &Handle::close);
  add_calls(module);
}
