// The input and the timing that the baselines share with algo_test.go.
#ifndef KILN_ROUNDS_H
#define KILN_ROUNDS_H

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bench.h"

constexpr int set_count = 8;
constexpr int exponents[] = {16, 20, 24};

// input returns the numbers of one set: the high halves of SplitMix64.
inline std::vector<uint32_t> input(int set, size_t n) {
	std::vector<uint32_t> data(n);
	uint64_t state = uint64_t(set) << 32;
	for (uint32_t &x : data) {
		uint64_t z = state += 0x9e3779b97f4a7c15;
		z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
		z = (z ^ z >> 27) * 0x94d049bb133111eb;
		x = (z ^ z >> 31) >> 32;
	}
	return data;
}

// Rounds times calls on arrays of one size.
struct Rounds {
	int exponent;
	std::function<void()> finish;

	// run reports the median time of a call. A round prepares every set off the
	// clock, and then makes a call on each and waits once.
	void run(const char *work, std::function<void(int)> call, std::function<void(int)> prepare = nullptr) const {
		const std::string name = std::string(work) + "/2^" + std::to_string(exponent);
		if (!bench_wanted(name.c_str())) return;
		call(0);
		std::vector<double> seconds;
		for (double end = bench_now() + bench_seconds; seconds.empty() || bench_now() < end;) {
			for (int set = 0; set < set_count && prepare; set++) prepare(set);
			finish();
			const double start = bench_now();
			for (int set = 0; set < set_count; set++) call(set);
			finish();
			seconds.push_back(bench_now() - start);
		}
		std::sort(seconds.begin(), seconds.end());
		const long calls = seconds.size() * set_count;
		bench_report(name.c_str(), calls, seconds[seconds.size() / 2] * seconds.size(), 0, "");
	}
};

#endif
