<?xml version="1.0"?>
<config>
    <default>
        <tea>
            <brew>
                <minutes>3</minutes>
                <kept>first</kept>
                <blanked>first</blanked>
                <commented>first</commented>
                <zero>0</zero>
                <nothing/>
                <padded> a b </padded>
                <split>before<!-- a comment -->after</split>
                <quoted><![CDATA[<b>hot</b>]]></quoted>
                <entity>first</entity>
                <licence backend_model="Rival\First\Vault"/>
            </brew>
            <twice><lost>1</lost></twice>
            <twice><found>2</found></twice>
        </tea>
        <crontab>
            <default>
                <jobs>
                    <tea_rinse>
                        <schedule><cron_expr>5 5 * * *</cron_expr></schedule>
                    </tea_rinse>
                    <tea_descale>
                        <schedule><cron_expr>0 0 1 * *</cron_expr></schedule>
                        <run><model>Rival\First\Worker::run</model></run>
                    </tea_descale>
                </jobs>
            </default>
        </crontab>
    </default>
    <websites>
        <north>
            <tea><brew><minutes>5</minutes></brew></tea>
        </north>
    </websites>
</config>
