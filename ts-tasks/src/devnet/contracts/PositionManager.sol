// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import "./Uniswap.sol";

/// Like V4's position manager, it gives a pool's key for the first 25 bytes of its id.
contract PositionManager {
    mapping(bytes25 => PoolKey) public poolKeys;

    function remember(PoolKey calldata key) external {
        poolKeys[bytes25(keccak256(abi.encode(key)))] = key;
    }
}
