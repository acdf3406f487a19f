// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// Acts for a mainnet address whose key the demo lacks. Anvil's impersonated transactions have false hashes and
/// signatures; these are signed by a relayer, so every block can be proved.
contract Wallet {
    function execute(address to, bytes calldata data) external {
        (bool success,) = to.call(data);
        require(success, "the call failed");
    }

    function deploy(bytes memory code) external returns (address created) {
        assembly {
            created := create(0, add(code, 32), mload(code))
        }
        require(created != address(0), "the deployment failed");
    }
}
