// libFuzzer's target, for scripts/fuzz-core.mjs. Each loader gives the core what the TypeScript
// would let through, and then uses what the core accepts. $CIPHERLOOM_LOADER names the loader, so
// that the slow ones can't take the others' time.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "key_agreement.h"
#include "lwe.h"
#include "paillier.h"
#include "programs.h"
#include "rlwe.h"
#include "transfers.h"

namespace {

using namespace cipherloom::native;

struct Loader {
  const char* name;
  void (*load)(Input&);
};

constexpr std::array<Loader, 15> kLoaders{{
    {"ciphertext", load_ciphertext},
    {"switching-key", load_switching_key},
    {"reply", load_reply},
    {"joint-polynomials", load_joint_polynomials},
    {"bfv-program", load_program<true>},
    {"ckks-program", load_program<false>},
    {"ole", load_ole},
    {"ring-gsw", load_ring_gsw},
    {"lwe-sample", load_lwe_sample},
    {"lwe-matrix", load_lwe_matrix},
    {"frodo-kem", load_frodo_kem},
    {"newhope-kem", load_newhope_kem},
    {"exchange", load_exchange},
    {"paillier", load_paillier},
    {"transfers", load_transfers},
}};

const Loader* chosen = nullptr;

}  // namespace

// Without a loader's name, it lists them.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* name = std::getenv("CIPHERLOOM_LOADER");
  for (const Loader& loader : kLoaders) {
    if (name != nullptr && std::string_view(name) == loader.name) chosen = &loader;
  }
  if (chosen != nullptr) return 0;
  for (const Loader& loader : kLoaders) std::puts(loader.name);
  std::exit(EXIT_SUCCESS);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  Input input({bytes, size});
  chosen->load(input);
  return 0;
}
