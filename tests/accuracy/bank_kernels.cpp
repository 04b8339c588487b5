// Vector functions that differ in where their operands lie among the 950's banks. Addresses are in bytes.
#include "tests/accuracy/registers.h"

namespace aivsim::accuracy {
namespace {

using namespace AscendC::Reg;

float* at(uint32_t address) { return ub(address / sizeof(float)); }

// z = x + y on 64 registers, in `ways` streams, with `padding` further additions on the way.
void add_streams(uint32_t y, uint32_t z, uint32_t ways, uint32_t padding) {
  const uint32_t length = 16384 / ways;
  Register a[2], b[2];
  const MaskReg all = CreateMask<float>();
  for (uint32_t offset = 0; offset < length; offset += 256) {
    for (uint32_t k = 0; k < ways; ++k) {
      LoadAlign(a[k], at(offset + k * length));
      LoadAlign(b[k], at(y + offset + k * length));
    }
    for (uint32_t i = 0; i < padding; ++i) Adds(a[0], a[0], 1.0F, all);
    for (uint32_t k = 0; k < ways; ++k) Add(a[k], a[k], b[k], all);
    for (uint32_t k = 0; k < ways; ++k) StoreAlign(at(z + offset + k * length), a[k], all);
  }
}

void update_by_index() {
  RegTensor<uint32_t> indices;
  Register value;
  const MaskReg all = CreateMask<float>();
  for (uint32_t offset = 0; offset < 1024; offset += 256) {
    LoadAlign(indices, reinterpret_cast<uint32_t*>(at(offset)));
    Gather(value, at(0x400), indices, all);
    Adds(value, value, 1.0F, all);
    Scatter(at(0x400), value, indices, all);
  }
}

Case indexed(const char* id, bool alternating) {
  return on_one_core(id, [=] {
    const AscendC::LocalTensor<uint32_t> indices = local<uint32_t>(0, 256);
    for (uint32_t i = 0; i < 256; ++i) indices.SetValue(i, alternating ? i % 2 * 128 : i);
    asc_vf_call<update_by_index>();
  });
}

void move_blocks(uint32_t load_stride, uint32_t load_step, uint32_t store_stride, uint32_t store_step) {
  Register value;
  const MaskReg all = CreateMask<float>();
  for (uint32_t trip = 0; trip < 8; ++trip) {
    LoadAlign<float, DataCopyMode::DATA_BLOCK_COPY>(value, at(trip * load_step), load_stride, all);
    Adds(value, value, 1.0F, all);
    StoreAlign<float, DataCopyMode::DATA_BLOCK_COPY>(at(0x4100 + trip * store_step), value, store_stride, all);
  }
}

}  // namespace

void add_bank_cases(Cases& cases) {
  cases.insert(cases.end(), {
                                one_call<add_streams>("ub_bank_1", 0x5000, 0xA100, 2, 0),
                                one_call<add_streams>("ub_bank_2", 0x5100, 0xA000, 2, 0),
                                one_call<add_streams>("ub_bank_3", 0x5100, 0, 2, 0),
                                one_call<add_streams>("ub_bank_4", 0x5100, 0xA100, 2, 0),
                                one_call<add_streams>("ub_bank_5", 0x5100, 0x5100, 2, 0),
                                one_call<add_streams>("ub_bank_6", 0x5000, 0xA000, 1, 0),
                                one_call<add_streams>("ub_bank_7", 0x5000, 0xA000, 2, 0),
                                one_call<add_streams>("ub_bank_8", 0x5000, 0xA000, 1, 1000),
                                indexed("ub_bank_9", false),
                                indexed("ub_bank_10", true),
                                one_call<move_blocks>("ub_bank_11", 1, 256, 1, 256),
                                one_call<move_blocks>("ub_bank_12", 8, 32, 8, 32),
                                one_call<move_blocks>("ub_bank_13", 0, 256, 1, 256),
                                one_call<move_blocks>("ub_bank_14", 1, 0, 1, 256),
                            });
}

}  // namespace aivsim::accuracy
