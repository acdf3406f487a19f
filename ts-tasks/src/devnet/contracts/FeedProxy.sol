// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import "./Aggregator.sol";

/// A Chainlink proxy. Like the v0.6 one, it logs nothing when it moves to another aggregator.
contract FeedProxy {
    uint8 public constant decimals = 8;
    uint16 public phaseId;
    mapping(uint16 => Aggregator) public phaseAggregators;

    function confirmAggregator(Aggregator next) external {
        phaseAggregators[++phaseId] = next;
    }

    function aggregator() public view returns (Aggregator) {
        return phaseAggregators[phaseId];
    }

    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80) {
        (uint80 round,,,,) = aggregator().latestRoundData();
        return getRoundData(uint80(phaseId) << 64 | round);
    }

    function getRoundData(uint80 id) public view returns (uint80, int256, uint256, uint256, uint80) {
        (, int256 answer,, uint256 updatedAt,) = phaseAggregators[uint16(id >> 64)].getRoundData(uint64(id));
        return (id, answer, updatedAt, updatedAt, id);
    }
}
