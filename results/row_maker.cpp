#include "results/row_maker.hpp"

#include "results/columns/summariser.hpp"
#include "results/store/stored_summary.hpp"

namespace counterbook::results {

namespace {

KeyList keys_read_for(const Grouping& by) {
  KeyList all = by.keys;
  all.insert(all.end(), by.more_keys.begin(), by.more_keys.end());
  return all;
}

}  // namespace

RowMaker::RowMaker(const Heading& heading, const Source& source)
    : heading_(heading),
      source_(source),
      columns_{heading.columns, source.inputs, heading.conditions.device_name, source.is_final},
      evaluator_(columns_),
      store_(source.data_dir, source.parts, keys_read_for(heading.by)) {
  for (const auto& column : heading.columns) applicable_.push_back(cautions_that_apply(column));
}

Row RowMaker::listed(RowReader::Item& item, std::int64_t index) {
  Row row{item.keys()};
  fill_in(row.keys, item, index);
  row.cells.reserve(applicable_.size());
  for (std::size_t column = 0; column < applicable_.size(); ++column) {
    row.cells.push_back({value(column, item.row)});
  }
  add_cautions(row, item.row.cautions);
  return row;
}

void RowMaker::fill_in(Keys& given, const RowReader::Item& item, std::int64_t index) {
  const auto lacks = [&](const AnyKey& key) {
    return given.find(key) != nullptr && !given.has_value(key);
  };
  if (lacks(keys::index)) given.set(keys::index, index);
  if (lacks(keys::name)) given.set(keys::name, store_.name(item.row.name).name);
  if (lacks(keys::symbol)) given.set(keys::symbol, store_.name(item.row.name).symbol);
  if (lacks(keys::start_ns) && item.sort_key.position != unknown_start) {
    if (!origin_) origin_ = store_.earliest_position(source_.series);
    given.set(keys::start_ns, item.sort_key.position - *origin_);
  }
}

RowMaker::Summaries RowMaker::summaries(const std::function<bool(std::int64_t)>& is_wanted) {
  if (heading_.by.is_stored) return stored_summaries(is_wanted);
  struct Group {
    std::int64_t index = 0;
    Keys keys;
    std::int64_t invocations = 0;
    Cautions cautions;
  };
  using Identity = std::pair<std::int64_t, std::vector<KeyValue>>;
  std::map<Identity, std::optional<std::size_t>> places;  // among those that are wanted
  std::vector<Group> wanted;
  Summariser summariser(columns_);
  const bool is_by_name = std::ranges::count(heading_.by.keys, &keys::name) > 0;
  scan(std::nullopt, [&](RowReader::Item& item) {
    Identity identity{is_by_name ? item.row.name : 0, {}};
    if (!heading_.by.apart.empty())
      identity.second = keys_of_group(item).values_of(heading_.by.apart);
    const std::int64_t index = std::ssize(places);
    const auto [place, is_new] = places.try_emplace(std::move(identity));
    if (is_new && is_wanted(index)) {
      place->second = wanted.size();
      wanted.push_back({index, keys_of_group(item)});
    }
    if (const auto at = place->second) {
      ++wanted[*at].invocations;
      wanted[*at].cautions.merge(item.row.cautions);
      summariser.add(*at, item.row);
    }
    return true;
  });

  Summaries all{.groups = std::ssize(places)};
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    Group& group = wanted[i];
    Row row{std::move(group.keys.set(keys::invocations, group.invocations)),
            summariser.cells_of(i)};
    for (Cell& cell : row.cells) {
      const bool is_partial =
          cell.summary && cell.summary->sum && cell.summary->count < group.invocations;
      if (is_partial)
        cell.cautions.emplace_back("Some of its launches have no value, and are not in this sum.");
    }
    add_cautions(row, group.cautions);
    all.rows.emplace(group.index, std::move(row));
  }
  return all;
}

RowMaker::Summaries RowMaker::stored_summaries(const std::function<bool(std::int64_t)>& is_wanted) {
  Summaries all;
  scan(std::nullopt, [&](RowReader::Item& item) {
    const std::int64_t index = all.groups++;
    if (!is_wanted(index)) return true;
    Row& row = all.rows[index] = {item.keys()};
    fill_in(row.keys, item, index);
    for (const translator::Column& column : heading_.columns) {
      const auto input = std::ranges::find(source_.inputs, column.expression);
      row.cells.push_back(unpacked_summary(item.row, input - source_.inputs.begin()));
    }
    return true;
  });
  return all;
}

Keys RowMaker::keys_of_group(RowReader::Item& first) {
  Keys own = first.keys();
  fill_in(own, first, 0);
  if (heading_.by.gather != nullptr) heading_.by.gather(own);
  own.set(keys::invocations, 0);
  Keys shared;
  for (const AnyKey* key : heading_.by.keys) {
    if (const KeyValue* value = own.find(*key)) shared.set_any(*key, *value);
  }
  return shared;
}

void RowMaker::add_cautions(Row& row, const Cautions& cautions) const {
  if (cautions.empty()) return;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    Cell& cell = row.cells[column];
    if (!cell.value.number && !cell.summary) continue;
    auto place = cell.cautions.begin();
    for (const Caution caution : cautions) {
      if (!applicable_[column].contains(caution)) continue;
      place = cell.cautions.insert(place, text_of(caution)) + 1;
    }
  }
}

}  // namespace counterbook::results
