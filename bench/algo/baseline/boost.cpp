// Boost.Compute's algorithms. Its copy_if always brings the count to the host.
// libs: -lOpenCL
#include "rounds.h"

#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/container/vector.hpp>

namespace bc = boost::compute;
using Array = bc::vector<cl_uint>;

BOOST_COMPUTE_FUNCTION(bool, is_odd, (cl_uint x), { return x & 1; });

static void run(bc::command_queue &queue, int exponent) {
	const size_t n = size_t(1) << exponent;
	std::vector<Array> src, dst, values;
	for (int set = 0; set < set_count; set++) {
		const std::vector<uint32_t> data = input(set, n);
		for (auto *arrays : {&src, &dst, &values}) arrays->emplace_back(data.begin(), data.end(), queue);
	}
	Array result(1, queue.get_context());
	const auto shuffle = [&](int i) { queue.enqueue_copy_buffer(src[i].get_buffer(), dst[i].get_buffer(), 0, 0, n * 4); };

	const Rounds rounds{exponent, [&] { queue.finish(); }};
	rounds.run("Sum", [&](int i) { bc::reduce(src[i].begin(), src[i].end(), result.begin(), queue); });
	rounds.run("SumToHost", [&](int i) {
		cl_uint sum;
		bc::reduce(src[i].begin(), src[i].end(), &sum, queue);
	});
	rounds.run("ExclusiveScan", [&](int i) { bc::exclusive_scan(src[i].begin(), src[i].end(), dst[i].begin(), queue); });
	rounds.run("CompactIfToHost", [&](int i) { bc::copy_if(src[i].begin(), src[i].end(), dst[i].begin(), is_odd, queue); });
	rounds.run("Sort", [&](int i) { bc::sort(dst[i].begin(), dst[i].end(), queue); }, shuffle);
	rounds.run("SortPairs", [&](int i) { bc::sort_by_key(dst[i].begin(), dst[i].end(), values[i].begin(), queue); }, shuffle);
}

int main(int argc, char **argv) {
	bench_init(argc, argv, "Boost.Compute");
	const bc::device device(bench_device());
	const bc::context context(device);
	bc::command_queue queue(context, device);
	for (int exponent : exponents) run(queue, exponent);
}
