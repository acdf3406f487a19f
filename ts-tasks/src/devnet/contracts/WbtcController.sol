// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import "./WbtcMembers.sol";
import "./WbtcToken.sol";

/// Owns the token, and mints and burns for the Factory.
contract WbtcController {
    WbtcToken public immutable token;
    WbtcMembers public members;
    address public factory;

    event MembersSet(WbtcMembers indexed members);
    event FactorySet(address indexed factory);
    event Paused();
    event Unpaused();

    modifier onlyFactory() {
        require(msg.sender == factory, "not the factory");
        _;
    }

    constructor(WbtcToken token_) {
        token = token_;
    }

    function setMembers(WbtcMembers members_) external {
        members = members_;
        emit MembersSet(members_);
    }

    function setFactory(address factory_) external {
        factory = factory_;
        emit FactorySet(factory_);
    }

    function pause() external {
        token.setPaused(true);
        emit Paused();
    }

    function unpause() external {
        token.setPaused(false);
        emit Unpaused();
    }

    function mint(address to, uint256 amount) external onlyFactory {
        token.mint(to, amount);
    }

    function burn(uint256 amount) external onlyFactory {
        token.burn(amount);
    }
}
