#include "kernels/matrix.h"

#include <sys/mman.h>

#include <new>

namespace vidask::kernels {

void Buffer::Unmap::operator()(std::byte* bytes) const { ::munmap(bytes, size); }

void Buffer::grow(std::size_t size) {
  void* address = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) throw std::bad_alloc();
  ::madvise(address, size, MADV_HUGEPAGE);
  bytes_ = {static_cast<std::byte*>(address), Unmap{size}};
}

}  // namespace vidask::kernels
