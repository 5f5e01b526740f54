#include <catch2/catch_test_macros.hpp>
#include <future>

#include "tests/catalog/shared_catalog.hpp"
#include "tests/catalog/stored_catalog.hpp"

namespace counterbook::testing {

using catalog::BuildStatus;
using catalog::Catalog;

TEST_CASE("an empty catalog computes what it is asked, and gives the built one's answers") {
  const ScratchDir folder;
  Catalog fresh(folder.path());
  CHECK(fresh.chip_named("H100") == "GH100");
  for (const char* name : {"sm__throughput", "dram__bytes.sum.per_second", "pcie__read_bytes"}) {
    INFO(name);
    const auto details = fresh.details("GH100", name);
    const auto built = shared_catalog().details("GH100", name);
    CHECK(details->metric == built->metric);
    CHECK(details->chips == built->chips);
    CHECK(details->free_metrics == built->free_metrics);
  }
  for (const catalog::MetricQuery& query :
       {catalog::MetricQuery{.text = "sectors", .limit = 20},
        catalog::MetricQuery{.text = "throughput", .max_passes = 1}}) {
    CHECK(same_metrics(fresh.search("GA102", query), shared_catalog().search("GA102", query)));
  }
  CHECK_FALSE(fresh.build_status().complete);
}

TEST_CASE("lookups from several threads are right while the catalog builds") {
  const DataDir folder;
  forget_chips(folder.path(), {oldest_chip()});
  Catalog catalog(folder.path());
  std::vector<BuildStatus> reports;
  auto building = std::async(std::launch::async, [&] {
    catalog.build([&](const BuildStatus& status) { reports.push_back(status); });
  });
  const catalog::MetricQuery query{.text = "l1tex", .limit = 30};
  auto other = std::async(std::launch::async, [&] { return catalog.search(oldest_chip(), query); });
  CHECK(same_metrics(catalog.search(oldest_chip(), query),
                     shared_catalog().search(oldest_chip(), query)));
  CHECK(same_metrics(other.get(), shared_catalog().search(oldest_chip(), query)));
  building.get();
  REQUIRE(reports.size() >= 2);
  CHECK(reports.front().chips_done < reports.front().chips_total);
  CHECK(reports.back().complete);
}

TEST_CASE("a build that is asked to stop returns unfinished") {
  const ScratchDir folder;
  Catalog catalog(folder.path());
  std::stop_source stop;
  catalog.build(
      [&](const BuildStatus& status) {
        if (status.chips_done > 0) stop.request_stop();
      },
      stop.get_token());
  const BuildStatus status = Catalog(folder.path()).build_status();
  CHECK(status.chips_done > 0);
  CHECK_FALSE(status.complete);
}

TEST_CASE("search and show on a built catalog load none of NVIDIA's libraries") {
  for (const Names& arguments : {Names{"search", "l2 hit rate", "--chip", "H100"},
                                 Names{"search", "nvlink_receive_throughput", "--chip", "H100"},
                                 Names{"show", "pcie__read_bytes", "--chip", "H100"},
                                 Names{"show", "sm__throughput", "--chip", "H100"}}) {
    const Outcome outcome =
        run_counterbook(arguments, shared_data_dir(), {.env = {{"LD_DEBUG", "files"}}});
    CHECK(outcome.status == 0);
    CHECK(outcome.err.find("libc.so") != std::string::npos);
    CHECK(outcome.err.find("libnvperf") == std::string::npos);
    CHECK(outcome.err.find("libcupti") == std::string::npos);
  }
}

}  // namespace counterbook::testing
