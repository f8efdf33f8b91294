#include "intent/signature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>

#include <array>

#include "stipule/provenance.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Context = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;
template <std::size_t Size>
using Bytes = std::array<unsigned char, Size>;

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

template <std::size_t Size>
std::string to_hex(const Bytes<Size>& bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

template <std::size_t Size>
bool from_hex(const std::string& hex, Bytes<Size>& bytes) {
  return hex.size() == 2 * Size && hex.find('\0') == std::string::npos &&
         OPENSSL_hexstr2buf_ex(bytes.data(), Size, nullptr, hex.c_str(), '\0') == 1;
}

// Null unless it is an Ed25519 key. The callback keeps OpenSSL from asking the terminal for a pass phrase.
Key read_pem(std::string_view pem, decltype(&PEM_read_bio_PUBKEY) read) {
  pem = trim(without_byte_order_mark(pem.substr(0, 65536)));
  const std::unique_ptr<BIO, decltype(&BIO_free)> text{BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                                       BIO_free};
  Key key{text ? read(
                     text.get(), nullptr, [](char*, int, int, void*) { return -1; }, nullptr)
               : nullptr,
          EVP_PKEY_free};
  if (key && EVP_PKEY_id(key.get()) != EVP_PKEY_ED25519) key.reset();
  return key;
}

std::string public_half(const Key& key) {
  Bytes<32> bytes{};
  std::size_t size = bytes.size();
  EVP_PKEY_get_raw_public_key(key.get(), bytes.data(), &size);
  return to_hex(bytes);
}

}  // namespace

struct SigningKey::Data {
  Key key;
};

Result<SigningKey> SigningKey::parse(std::string_view pem) {
  Key key = read_pem(pem, PEM_read_bio_PrivateKey);
  if (key) return SigningKey{std::make_shared<const Data>(Data{std::move(key)})};
  return Error{Code::bad_usage,
               "the signing key is not an Ed25519 private key in PEM, saved as UTF-8 without a pass phrase",
               "`openssl genpkey -algorithm ed25519 -out key.pem` makes one"};
}

std::string SigningKey::public_key() const { return public_half(data_->key); }

std::string SigningKey::sign(std::string_view message) const {
  const Context context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  Bytes<64> signature{};
  std::size_t size = signature.size();
  EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, data_->key.get());
  EVP_DigestSign(context.get(), signature.data(), &size, bytes_of(message), message.size());
  return to_hex(signature);
}

Result<std::string> read_public_key(std::string_view text) {
  if (Bytes<32> bytes{}; from_hex(std::string{trim(without_byte_order_mark(text))}, bytes)) return to_hex(bytes);
  if (const Key key = read_pem(text, PEM_read_bio_PUBKEY)) return public_half(key);
  return Error{Code::bad_usage, "the public key is neither an Ed25519 public key in PEM nor 64 hex digits",
               "`openssl pkey -in key.pem -pubout` prints it"};
}

bool is_signed_by(const std::string& public_key, const std::string& signature, std::string_view message) {
  Bytes<32> key_bytes{};
  Bytes<64> signature_bytes{};
  if (!from_hex(public_key, key_bytes) || !from_hex(signature, signature_bytes)) return false;
  const Key key{EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, key_bytes.data(), key_bytes.size()),
                EVP_PKEY_free};
  const Context context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  return key && EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
         EVP_DigestVerify(context.get(), signature_bytes.data(), signature_bytes.size(), bytes_of(message),
                          message.size()) == 1;
}

std::string hash_intent(std::string_view sentence, const std::optional<std::string>& key) {
  if (!key) return sha256(sentence);
  Bytes<32> digest{};
  HMAC(EVP_sha256(), key->data(), static_cast<int>(key->size()), bytes_of(sentence), sentence.size(), digest.data(),
       nullptr);
  return to_hex(digest);
}

}  // namespace stipule
