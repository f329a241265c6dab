<?xml version="1.0"?>
<config>
    <acl>
        <resources>
            <resource id="Magento_Backend::admin">
                <resource id="Rival_First::pots" title="Pots">
                    <resource id="Rival_First::fill" title="Fill" sortOrder="20"/>
                    <resource id="Rival_First::pour" title="Pour" sortOrder="20"/>
                    <resource id="Rival_First::smash" title="Smash">
                        <resource id="Rival_First::sweep" title="Sweep"/>
                    </resource>
                </resource>
            </resource>
        </resources>
    </acl>
</config>
