#pragma once

#include <cstdint>

#include "isa/core/diagnostics.h"
#include "isa/pto/view.h"

namespace aivsim::pto {

// Where a tile is and how much of it is valid.
struct Placement {
  static constexpr isa::UbAddress kUnassigned = ~isa::UbAddress{0};

  isa::UbAddress offset = kUnassigned;
  int64_t valid_rows = 0, valid_cols = 0;
};

template <typename T>
concept AnyTile = requires(const T& tile) { tile.placement(); };

[[noreturn]] void refuse_tile(::pto::TileType location, const Placement& placement, int rows, int cols,
                              const isa::Origin& origin);
// A scalar access, through the machine so that it is timed and checked.
inline uint64_t read_element(isa::UbAddress address, uint32_t size, isa::UbAddress end, const isa::Origin& origin) {
  return isa::read_element(isa::MemorySpace::ub, size, address, end, origin);
}
inline void write_element(isa::UbAddress address, uint32_t size, uint64_t value, isa::UbAddress end,
                          const isa::Origin& origin) {
  isa::write_element(isa::MemorySpace::ub, size, address, end, value, origin);
}

template <AnyTile T>
View unchecked_view(const T& tile) {
  using Element = std::conditional_t<std::is_same_v<typename T::DType, bool>, uint8_t, typename T::DType>;
  constexpr isa::ElementType type = isa::element_type_of<Element>();
  constexpr bool by_rows = T::isRowMajor;
  constexpr uint32_t lines = by_rows ? T::Rows : T::Cols, width = by_rows ? T::Cols : T::Rows;
  constexpr uint32_t pitch = width * sizeof(Element);
  const Placement place = tile.placement();
  return {.address = place.offset,
          .end = place.offset + uint64_t{lines} * pitch,
          .type = type,
          .rows = static_cast<uint32_t>(by_rows ? place.valid_rows : place.valid_cols),
          .cols = static_cast<uint32_t>(by_rows ? place.valid_cols : place.valid_rows),
          .pitch = pitch,
          .capacity_rows = lines,
          .column_major = !by_rows,
          .fractal = T::isBoxedLayout,
          .always_dense = lines == 1 || (by_rows ? T::ValidCol : T::ValidRow) == width};
}

// Stops the launch if the tile cannot be an operand.
template <AnyTile T>
View view(const T& tile, const isa::Origin& origin) {
  const Placement place = tile.placement();
  if (T::Loc != ::pto::TileType::Vec || place.offset == Placement::kUnassigned ||
      static_cast<uint64_t>(place.valid_rows) > T::Rows || static_cast<uint64_t>(place.valid_cols) > T::Cols) {
    refuse_tile(T::Loc, place, T::Rows, T::Cols, origin);
  }
  return unchecked_view(tile);
}

// Only a mask's address and pitch matter, and shipped kernels give it more valid rows than its type has.
template <AnyTile T>
View mask_view(T tile, const isa::Origin& origin) {
  const int64_t rows = tile.RowMaskInternal;
  tile.RowMaskInternal = tile.ColMaskInternal = 0;
  View mask = view(tile, origin);
  if (rows > T::Rows) mask.end = mask.address + rows * mask.pitch;
  return mask;
}

}  // namespace aivsim::pto

namespace pto {

// A view of UB: copies share their storage.
template <TileType Location, typename Element, int RowCount, int ColCount, BLayout Order = BLayout::RowMajor,
          int ValidRows = RowCount, int ValidCols = ColCount, SLayout Boxes = SLayout::NoneBox,
          int BoxBytes = TileConfig::fractalABSize, PadValue Pad = PadValue::Null,
          CompactMode Packing = CompactMode::Null>
struct Tile {
  using DType = Element;
  static constexpr TileType Loc = Location;
  static constexpr int Rows = RowCount, Cols = ColCount, Numel = Rows * Cols;
  static constexpr int ValidRow = ValidRows, ValidCol = ValidCols;
  static constexpr BLayout BFractal = Order;
  static constexpr SLayout SFractal = Boxes;
  static constexpr int SFractalSize = BoxBytes;
  static constexpr PadValue PadVal = Pad;
  static constexpr CompactMode Compact = Packing;
  static constexpr bool isRowMajor = Order == BLayout::RowMajor, isBoxedLayout = Boxes != SLayout::NoneBox;
  static constexpr int RowStride = isRowMajor ? Cols : 1, ColStride = isRowMajor ? 1 : Rows;

  static_assert(Rows > 0 && Cols > 0 && ValidRow <= Rows && ValidCol <= Cols, "the valid region must fit the tile");
  static_assert(isBoxedLayout || (isRowMajor ? Cols : Rows) * sizeof(Element) % BLOCK_BYTE_SIZE == 0,
                "a tile's contiguous extent must be a multiple of 32 bytes");

  Tile() = default;
  Tile(int64_t rows, int64_t cols)
    requires(ValidRow == DYNAMIC && ValidCol == DYNAMIC)
  {
    SetValidShape(rows, cols);
  }
  Tile(int64_t extent)
    requires((ValidRow == DYNAMIC) != (ValidCol == DYNAMIC))
  {
    (ValidRow == DYNAMIC ? RowMaskInternal : ColMaskInternal) = extent;
  }

  int GetValidRow() const { return static_cast<int>(RowMaskInternal); }
  int GetValidCol() const { return static_cast<int>(ColMaskInternal); }
  void SetValidRow(int64_t rows)
    requires(ValidRow == DYNAMIC)
  {
    RowMaskInternal = rows;
  }
  void SetValidCol(int64_t cols)
    requires(ValidCol == DYNAMIC)
  {
    ColMaskInternal = cols;
  }
  void SetValidShape(int64_t rows, int64_t cols) {
    SetValidRow(rows);
    SetValidCol(cols);
  }

  // Accesses through this pointer are neither timed nor checked.
  Element* data() const { return reinterpret_cast<Element*>(aivsim::isa::block_context().ub + offset); }

  Element GetValue(int64_t index, aivsim::isa::Site site = aivsim::isa::Site::here()) const {
    const aivsim::isa::Origin origin(site, "GetValue", aivsim::isa::AutoSync::excluded);
    const aivsim::pto::View tile = aivsim::pto::view(*this, origin);
    return aivsim::isa::from_bits<Element>(
        aivsim::pto::read_element(tile.address + index * sizeof(Element), sizeof(Element), tile.end, origin));
  }
  void SetValue(int64_t index, Element value, aivsim::isa::Site site = aivsim::isa::Site::here()) const {
    const aivsim::isa::Origin origin(site, "SetValue", aivsim::isa::AutoSync::excluded);
    const aivsim::pto::View tile = aivsim::pto::view(*this, origin);
    aivsim::pto::write_element(tile.address + index * sizeof(Element), sizeof(Element), aivsim::isa::to_bits(value),
                               tile.end, origin);
  }

  aivsim::pto::Placement placement() const { return {offset, RowMaskInternal, ColMaskInternal}; }

  aivsim::isa::UbAddress offset = aivsim::pto::Placement::kUnassigned;
  // The valid extents. PyPTO's operations write them directly.
  int64_t RowMaskInternal = ValidRow, ColMaskInternal = ValidCol;
};

template <typename T>
inline constexpr bool is_tile_data_v = aivsim::pto::AnyTile<T>;

// `address` is an offset in UB, or a pointer into it cast to an integer.
template <aivsim::pto::AnyTile T, typename Address>
  requires std::is_integral_v<Address>
void TASSIGN(T& tile, Address address) {
  tile.offset = aivsim::isa::block_context().ub_offset(static_cast<uint64_t>(address));
}
template <size_t Address, aivsim::pto::AnyTile T>
void TASSIGN(T& tile) {
  TASSIGN(tile, Address);
}

}  // namespace pto
