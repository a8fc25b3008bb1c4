// CUB's algorithms, with their scratch memory allocated beforehand.
#include <cub/cub.cuh>

#include "rounds.h"

#define CUDA(call) bench_check((call), #call, __LINE__)

struct IsOdd {
	__device__ bool operator()(uint32_t x) const { return x & 1; }
};

static uint32_t *upload(const std::vector<uint32_t> &data) {
	uint32_t *array;
	CUDA(cudaMalloc(&array, data.size() * 4));
	CUDA(cudaMemcpy(array, data.data(), data.size() * 4, cudaMemcpyHostToDevice));
	return array;
}

static void run(int exponent) {
	const int n = 1 << exponent;
	uint32_t *src[set_count], *dst[set_count], *values[set_count];
	for (int set = 0; set < set_count; set++) {
		std::vector<uint32_t> data = input(set, n);
		src[set] = upload(data);
		dst[set] = upload(data);
		for (uint32_t &x : data) x &= 1;
		values[set] = upload(data);
	}
	uint32_t *spare_keys = upload(input(0, n)), *spare_values = upload(input(0, n)), *result = upload({0}), host;
	size_t size = 64 << 20;
	void *scratch;
	CUDA(cudaMalloc(&scratch, size));

	const auto sum = [&](int i) { CUDA(cub::DeviceReduce::Sum(scratch, size, src[i], result, n)); };
	const auto compact_if = [&](int i) { CUDA(cub::DeviceSelect::If(scratch, size, src[i], dst[i], result, n, IsOdd())); };
	const auto read = [&] { CUDA(cudaMemcpy(&host, result, 4, cudaMemcpyDeviceToHost)); };
	const auto shuffle = [&](int i) { CUDA(cudaMemcpyAsync(dst[i], src[i], size_t(n) * 4, cudaMemcpyDeviceToDevice)); };

	const Rounds rounds{exponent, [] { CUDA(cudaDeviceSynchronize()); }};
	rounds.run("Sum", sum);
	rounds.run("SumToHost", [&](int i) { sum(i), read(); });
	rounds.run("ExclusiveScan", [&](int i) { CUDA(cub::DeviceScan::ExclusiveSum(scratch, size, src[i], dst[i], n)); });
	rounds.run("Compact", [&](int i) { CUDA(cub::DeviceSelect::Flagged(scratch, size, src[i], values[i], dst[i], result, n)); });
	rounds.run("CompactIf", compact_if);
	rounds.run("CompactIfToHost", [&](int i) { compact_if(i), read(); });
	rounds.run("Sort", [&](int i) {
		cub::DoubleBuffer<uint32_t> keys(dst[i], spare_keys);
		CUDA(cub::DeviceRadixSort::SortKeys(scratch, size, keys, n));
	}, shuffle);
	rounds.run("SortPairs", [&](int i) {
		cub::DoubleBuffer<uint32_t> keys(dst[i], spare_keys), payload(values[i], spare_values);
		CUDA(cub::DeviceRadixSort::SortPairs(scratch, size, keys, payload, n));
	}, shuffle);
}

int main(int argc, char **argv) {
	bench_init(argc, argv, "CUB");
	cudaDeviceProp device;
	const char *part = getenv("KILN_DEVICE");
	if (cudaGetDeviceProperties(&device, 0) != cudaSuccess || (part && !bench_contains(device.name, part))) return 0;
	printf("device: %s\n", device.name);
	for (int exponent : exponents) run(exponent);
}
