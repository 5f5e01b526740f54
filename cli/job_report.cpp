#include "cli/job_report.hpp"

#include "results/writers/csv_writer.hpp"
#include "results/writers/json.hpp"
#include "results/writers/table_writer.hpp"
#include "server/api/jobs/jobs.hpp"

namespace counterbook::cli {

namespace {

using profiler::Job;

constexpr int most_rows_at_once = 500;

bool has_more_launches(const results::JobResults& job, std::int64_t count) {
  results::Reader first = job.read(results::launch_series, {.limit = count});
  first.rest();
  return first.next_page().has_value();
}

// A long table gives way to a coarser one.
std::string_view readable_grouping(const results::JobResults& job) {
  const results::Grouping* by = &job.grouping({});
  while (!by->table.coarser.empty() && has_more_launches(job, by->table.most_launches)) {
    by = &job.grouping(by->table.coarser);
  }
  return by->name;
}

std::unique_ptr<results::Writer> writer_for(Style style, const results::Heading& heading,
                                            std::FILE* to) {
  if (style == Style::csv) return std::make_unique<results::CsvWriter>(heading, sink_to(to));
  return std::make_unique<results::TableWriter>(heading, to);
}

const analysis::Roof& roof_named(const analysis::KernelRoofline& kernel, const std::string& key) {
  const auto ceiling = std::ranges::find(kernel.ceilings, key, &analysis::Roof::key);
  return ceiling != kernel.ceilings.end()
             ? *ceiling
             : *std::ranges::find(kernel.slopes, key, &analysis::Roof::key);
}

}  // namespace

void print_roofline(std::FILE* to, const std::vector<analysis::KernelRoofline>& kernels) {
  Table table({"precision", ">rate", ">intensity", "roof", ">of roof", "kernel"});
  for (const analysis::KernelRoofline& kernel : kernels) {
    const std::string name = printable(kernel.short_name);
    if (!kernel.point) {
      table.add({"-", "-", "-", "-", "-", fmt::format("{}: {}", name, kernel.reason)});
      continue;
    }
    const analysis::RooflinePoint& point = *kernel.point;
    const analysis::Roof& ceiling = roof_named(kernel, point.ceiling);
    table.add(
        {(ceiling.approximate ? "about " : "") + ceiling.label,
         quantity_for_people(point.rate, ceiling.unit == "OP" ? "operation/second" : "flop/second"),
         fmt::format("{:.4g} {}/B", point.intensity, ceiling.unit),
         roof_named(kernel, point.roof).label, fmt::format("{:.0f}%", point.pct_of_roof()), name});
  }
  table.print(to);
}

void report_results(std::FILE* to, api::Service& service, const Job& job,
                    const api::Arguments& view, Style style) {
  const results::JobResults results = service.profiler().results(job.id);
  const std::string_view asked = results.grouping(view.text("by").value_or("")).name;
  const std::string_view chosen =
      style == Style::table && !view.has("by") ? readable_grouping(results) : asked;
  const results::TableLayout layout =
      style == Style::table ? results.grouping(chosen).table : results::TableLayout();
  const results::Selection selection{.sort = view.text("sort").value_or(std::string(layout.sort)),
                                     .top = view.integer("top")};
  const results::Heading heading = results.heading_by(chosen);
  std::vector<translator::Column> columns = heading.columns;
  const bool hides_columns = layout.most_columns > 0 && columns.size() > layout.most_columns;
  if (hides_columns) {
    columns = {selection.sort.empty() ? columns.front() : column_named(heading, selection.sort)};
  }
  results::Reader reader = results.with_columns(columns).read(chosen, selection);
  if (style == Style::json) {
    JsonWriter json(sink_to(to));
    json.object([&] {
      json("job", job);
      write_json(reader, json.field("results"));
    });
    json.flush();
    fmt::print(to, "\n");
  } else {
    write_all(reader, *writer_for(style, reader.heading(), to));
  }
  const bool shows_every_kernel =
      style == Style::table && !view.has("top") && results.has("kernel");
  if (shows_every_kernel && analysis::has_roofline(results.heading)) {
    fmt::print(to, "\n");
    print_roofline(to, analysis::roofline(results, {}));
  }
  if (hides_columns) {
    fmt::println(to, "For every column: counterbook results {} --by {} --csv", job.id, chosen);
  }
  if (chosen != asked) {
    fmt::println(to, "For every row: counterbook results {} --by {}", job.id, asked);
  }
  if (job.rank && style == Style::table) {
    fmt::println(to, "This is rank {} of {}. For all: counterbook results {}", job.rank->number,
                 job.rank->of, job.group);
  }
  finish_writing(to);
}

void RowFollower::begin(const Job& job) {
  if (reader_) return;
  heading_ = reader_.emplace(service_.profiler().results(job.id).read({})).heading();
  writer_ = writer_for(style_, heading_, output_.begin_report());
}

void RowFollower::print_news(const Job& job) {
  begin(job);
  for (int count = 0; count < most_rows_at_once; ++count) {
    const auto row = reader_->next_row();
    if (!row) break;
    writer_->add(*row);
  }
  writer_->flush();
  finish_writing(output_.stream());
}

void RowFollower::finish(const Job& job) {
  begin(job);
  heading_.complete = job.complete;
  write_all(*reader_, *writer_);
  finish_writing(output_.stream());
}

}  // namespace counterbook::cli
