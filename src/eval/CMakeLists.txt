find_package(utf8proc REQUIRED)

vidask_layer(eval USES base formats net media timeline answer LIBRARIES utf8proc::utf8proc)
vidask_embed(eval report/report.css report/failures.js)
